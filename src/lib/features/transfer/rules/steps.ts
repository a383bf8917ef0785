/** Makes a project's memories say what a rule file says now. Every line has a memory of its own. */
import { isCurrentMemory, type Memory } from '../../../model/memory';
import type { Draft } from '../../../model/payloads';
import { metadataOf, ruleLineOf, type RuleLine } from '../../../model/rule-lines';
import { prepareQuery } from '../../../search/search';
import { digest, fingerprint } from '../../../shared/digest';
import { preview } from '../../../shared/preview';
import { allOf, either, fromRuleFile, importedAs } from '../../../store/queries/conditions';
import { inProject } from '../../../store/queries/conditions';
import { canonicalJson } from '../../../text/comparable';
import { equalTexts } from '../../absorb/candidates';
import { decide } from '../../absorb/decide';
import { enact } from '../../absorb/enact';
import { NO_JUDGE, planDeferred, planEqual, type Plan } from '../../absorb/plan';
import { report } from '../../absorb/report';
import type { Call } from '../../call';
import { counselOf } from '../../counsel/counsel';
import type { Job, Step } from '../job';
import { draftsIn, type Source } from '../markdown-import';
import { isHeld } from '../records';
import { tally } from '../tally';
import { changesOf, stands, type Changes } from './changes';
import { keepLine, metadataFor, retireLine } from './writes';

export interface RuleFile extends Omit<Source, 'scope'>, Omit<RuleLine, 'line'> {
  /** What the first release may have called it. */
  formerNames: string[];
  /** Leaves the judging to the background, so that a conversation need not wait. */
  judgeLater: boolean;
}

const LINES_PER_STEP = 100;

export function planRules(job: Job, text: string, rules: RuleFile): void {
  const { store } = job;
  const { project, file, repository, formerNames } = rules;
  const held = store.present
    .select(allOf(inProject(project), either(fromRuleFile(file), importedAs(formerNames))))
    .filter(({ metadata }) => (ruleLineOf(metadata) ?? rules).repository === repository);
  const lines = draftsIn(job, text, rules, metadataOf(rules));
  const { kept, added, removed, repeats } = changesOf(store, held, lines);
  job.summary.duplicates += repeats;

  const siblings = new Set(held.map(({ uid }) => uid));
  // Before the new lines of any file, or a line that moved to another would be taken for a repeat.
  job.planFirst([
    ...inSteps(kept, (call, some) => keep(job, call, some, siblings)),
    ...inSteps(removed, (call, some) => remove(job, call, some, file)),
  ]);
  job.plan(
    'rules',
    added.map((one) => ({ size: 1, run: (call) => add(job, call, one, rules) })),
  );
}

function inSteps<T>(items: T[], run: (call: Call, some: T[]) => void): Step[] {
  return Array.from({ length: Math.ceil(items.length / LINES_PER_STEP) }, (_, index) => {
    const some = items.slice(index * LINES_PER_STEP, (index + 1) * LINES_PER_STEP);
    return { size: some.length, run: (call) => run(call, some) };
  });
}

function keep(job: Job, call: Call, planned: Changes['kept'], siblings: Set<string>): void {
  const { present } = job.store;
  const changed = planned.flatMap(({ memory: { uid }, line }) => {
    const memory = present.byUid(uid);
    if (!memory) return [];
    if (stands(memory)) job.summary.known += 1;
    else job.gained('added', line);
    const same = canonicalJson(metadataFor(memory, line)) === canonicalJson(memory.metadata);
    return same ? [] : [{ memory, line }];
  });
  if (job.dryRun || changed.length === 0) return;
  call.write((tx) => {
    for (const { memory, line } of changed) keepLine(present, tx, memory, line, siblings);
  });
}

function remove(job: Job, call: Call, planned: Memory[], file: string): void {
  const { present } = job.store;
  const leaving = present.byUids(planned.map(({ uid }) => uid)).filter(stands);
  for (const { content } of leaving.filter(isCurrentMemory))
    job.summary.removed.push({ file, message: preview(content, 160) });
  if (job.dryRun || leaving.length === 0) return;
  call.write((tx) => leaving.forEach(({ uid }) => retireLine(present, tx, uid, file)));
}

async function add(
  job: Job,
  call: Call,
  { line, replaces }: Changes['added'][number],
  rules: RuleFile,
): Promise<void> {
  const { store, rehearsal } = job;
  const { present } = store;
  const uid = uidOf(job, line, rules);
  const embedded = rules.judgeLater ? null : (await prepareQuery(store, line.content)).embedded;

  const act = (plan: Plan): void => {
    // It was purged or moved to another project, or another import was quicker.
    if (isHeld(store, uid)) {
      job.summary.known += 1;
      return remove(job, call, replaces ? [replaces] : [], rules.file);
    }
    if (rehearsal) rehearsal.record(job.done, line, embedded, plan, store.now());
    else {
      call.write((tx) => {
        const waits = plan.judge === NO_JUDGE;
        tx.create(line, { uid, unjudged: waits ? store.log.machine : undefined });
        if (replaces) retireLine(present, tx, replaces.uid, rules.file, uid);
        if (!waits) enact(store, tx, line, plan, uid);
      });
      store.embeddings.keep(uid, line.content, embedded);
    }
    const decision = report(present, line, plan, rehearsal);
    const label = replaces && decision.action !== 'skipped' ? 'update' : decision.label;
    tally(job, rules.path, line, { ...decision, label, memory_id: present.numberOf(uid) });
  };
  if (rules.judgeLater) act(planEqual(line, equalTexts(store, line)) ?? planDeferred());
  else await decide(store, line, embedded, { rehearsal, counsel: counselOf(call) }, act);
}

/** The same on every device, so that a file which two of them import has its lines once. */
function uidOf({ store }: Job, { project, content }: Draft, rules: RuleFile): string {
  const lasting = store.projects.current.lastingName(project);
  return digest(
    JSON.stringify(['rule', lasting, rules.repository, rules.file, fingerprint(content)]),
  );
}
