/** Compares all that a project knows, and its rule files, with the caller's checkout. */
import { isDocumentPart } from '../../model/documents';
import { isClosed, isWork } from '../../model/items';
import type { Memory } from '../../model/memory';
import { ruleLineOf } from '../../model/rule-lines';
import type { Check, Finding } from '../../shared/check';
import { allOf, CURRENT, inProject } from '../../store/queries/conditions';
import { BY_NUMBER } from '../../store/queries/orders';
import type { Call } from '../call';
import { anchorsOf } from '../repository/anchors';
import { standingsOfNotes } from '../repository/branches';
import { driftOf } from '../repository/drift';
import { page, type Paging } from '../results/paging';
import { pointerTo, warningOf, type Warned } from '../results/records';
import { RuleFiles } from './rule-files';

export async function check(call: Call, offset: number): Promise<Check & Paging & Warned> {
  const { project, store } = call;
  const survey = await call.repository?.survey(null);
  if (!survey) {
    const warning = 'This folder is no git checkout, so nothing was checked.';
    return { project, checked: { notes: 0, rule_files: 0 }, total: 0, findings: [], warning };
  }
  const rules = new RuleFiles(call, survey.ruleFiles);
  const notes = store.present
    .select(allOf(inProject(project), CURRENT), { order: BY_NUMBER })
    .filter(({ metadata }) => !(isWork(metadata) && isClosed(metadata)))
    // A changelog names what is gone for good, and no part of a file could be confirmed away.
    .filter((memory) => !(isDocumentPart(memory) && memory.metadata.source_path))
    // The memory of a line that its file no longer has is about to be retired.
    .filter((memory) => !ruleLineOf(memory.metadata) || rules.placeOf(memory));
  const [drifts] = await Promise.all([
    anchorsOf(call, notes, 'pending').then((anchored) => driftOf(call, notes, anchored)),
    rules.check(),
  ]);
  const drifted = notes.filter(({ uid }) => drifts.has(uid));
  const standings = await standingsOfNotes(call, drifted);
  // A note from another branch speaks of other code.
  const isHere = ({ uid }: Memory): boolean =>
    ['here', 'landed'].includes(standings.get(uid) ?? 'here');

  const others = drifted.filter(isHere).flatMap((memory): Finding[] => {
    const found = { ...pointerTo(memory), drift: drifts.get(memory.uid)! };
    const place = rules.placeOf(memory);
    if (!place) return [found];
    // A rule may quote a value. One that names a function holds whatever becomes of its body.
    const drift = found.drift.filter(({ now }) => !now?.includes('\n'));
    rules.add(place, { ...found, drift });
    return [];
  });
  const all = [...rules.findings(), ...others];
  const { items, paging } = page(call, all.slice(offset), offset, (finding) => finding);
  return {
    project,
    folder: survey.folder,
    checked: { notes: notes.length, rule_files: rules.files.length },
    total: all.length,
    findings: items,
    ...paging,
    ...warningOf(rules.warnings),
  };
}
