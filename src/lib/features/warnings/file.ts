import { anchoredTo } from '../../store/queries/anchors';
import { allOf, CURRENT, inProject } from '../../store/queries/conditions';
import type { Call } from '../call';
import type { Notes } from '../recall/notes';
import { warnOfPlan } from './plan';
import { say, unshown } from './say';

export async function notesOnFiles(
  call: Call,
  { paths, edit, shown }: { paths: string[]; edit?: string; shown: string[] },
): Promise<Notes & { stop?: true }> {
  const warning = edit && (await warnOfPlan(call, edit.slice(0, 600), shown));
  if (warning && warning.text) return { ...warning, stop: true };
  const notes = call.store.present.select(
    allOf(anchoredTo(paths), inProject(call.project), CURRENT),
  );
  const title = 'From the long-term memory of this project, about this file.';
  return say(call, 'memora-file', title, unshown(notes, shown).slice(0, 3));
}
