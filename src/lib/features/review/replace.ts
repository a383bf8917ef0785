import type { Draft } from '../../model/payloads';
import type { Call } from '../call';
import { redactionWarnings, type Written } from '../results/written';
import { settle } from './settle';

/** Replaces a note with a person's words on what holds now. The judge has no say in it. */
export function replaceNote(
  call: Call,
  number: number,
  draft: Pick<Draft, 'content' | 'tags'>,
): { id: number; uid: string } & Pick<Written, 'warnings'> {
  const { present } = call.store;
  return call.write((tx) => {
    const old = present.require(number);
    const uid = tx.create({ ...draft, project: old.project, metadata: {} });
    const memory = present.byUid(uid)!;
    settle(present, tx, memory, old, 'update');
    return { id: memory.number, uid, ...redactionWarnings(tx) };
  });
}
