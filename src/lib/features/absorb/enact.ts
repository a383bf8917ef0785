import { isNoteKind } from '../../model/kinds';
import type { Draft } from '../../model/payloads';
import { LIMITS } from '../../shared/limits';
import { timeOfSource } from '../../shared/suggestions';
import type { Transaction } from '../../store/log/transaction';
import type { Snapshot } from '../../store/state/snapshot';
import type { Store } from '../../store/store';
import { mark, standingsOn, type Marked } from './marks';
import { NO_JUDGE, outcomeOf, reasonOf, type Plan } from './plan';

/**
 * Writes a plan. `storedUid` is the fact's memory when it is judged late.
 * A skipped fact gets a uid too, under which an undo creates it.
 */
export function enact(
  store: Store,
  tx: Transaction,
  fact: Draft,
  plan: Plan,
  storedUid?: string,
): { uid: string; decision: string } {
  const { present } = store;
  const { action, label } = outcomeOf(plan);
  const uid = storedUid ?? tx.newUid();
  const targets = plan.steps.map(({ match }) => ({
    uid: match.uid,
    before: present.relation(uid, match.uid),
  }));

  if (storedUid) tx.set(uid, 'unjudged', null);
  else if (action !== 'skipped') {
    const unjudged = plan.judge === NO_JUDGE ? store.log.machine : undefined;
    tx.create(fact, { uid, unjudged, learntAt: timeOfSource(fact.metadata.source) });
  }

  const marked: Marked[] = [];
  let gained: string[] = [];
  let gainedKind: string | undefined;
  for (const { match, act, quotes, doubt, overtaken } of plan.steps) {
    if (act === 'skip') {
      if (storedUid) tx.set(uid, 'sameAs', match.uid);
      // A hidden duplicate supersedes nothing, so what it replaced would be current again.
      for (const older of present.chains.older(uid)) tx.connect(match.uid, older, 'supersedes');
      tx.affirm(match);
      gained = gainTags(present, tx, match.uid, fact.tags);
      gainedKind = gainKind(present, tx, match.uid, fact);
      continue;
    }
    if (quotes) marked.push(...mark(present, tx, match.uid, uid, quotes, 'outdated'));
    if (act === 'supersede' && !quotes) supersede(present, tx, uid, match.uid);
    else if (act === 'contradict') tx.connect(uid, match.uid, 'contradicts');
    // A link that someone made while the fact waited for the judge says more than "related".
    else if (!present.relation(uid, match.uid).forward) tx.connect(uid, match.uid, 'related_to');
    if (doubt) tx.setDoubt(uid, match.uid, doubt);
    if (overtaken) tx.setDoubt(match.uid, uid, overtaken);
  }

  const by = action === 'skipped' ? plan.steps[0]!.match.uid : uid;
  for (const { match, quote } of plan.suspects ?? []) {
    if (standingsOn(present, match.uid)(by, quote) === null)
      marked.push(...mark(present, tx, match.uid, by, [quote], 'suspected'));
  }

  const decision = tx.decide(uid, {
    project: fact.project,
    action,
    label,
    confidence: plan.confidence,
    reason: reasonOf(plan),
    judge: plan.judge,
    targets,
    skipped: action === 'skipped' && !storedUid ? fact : undefined,
    ...(marked.length > 0 && { marked }),
    ...(gained.length > 0 && { gained }),
    ...(gainedKind && { gainedKind }),
  });
  return { uid, decision };
}

/** A repeat raises no suspect that its match has raised before, and that someone has ruled on. */
export function withoutSettled(present: Snapshot, plan: Plan): Plan {
  const [step] = plan.steps;
  if (step?.act !== 'skip') return plan;
  const suspects = plan.suspects?.filter(
    ({ match, quote }) => standingsOn(present, match.uid)(step.match.uid, quote) !== 'holds',
  );
  return { ...plan, suspects };
}

function gainTags(present: Snapshot, tx: Transaction, uid: string, tags: string[]): string[] {
  const held = present.byUid(uid)!.tags;
  const gained = tags
    .filter((tag) => !held.includes(tag))
    .slice(0, LIMITS.tagsPerMemory - held.length);
  tx.setTags(uid, [...held, ...gained]);
  return gained;
}

/** A kind that was given before stays. */
function gainKind(
  present: Snapshot,
  tx: Transaction,
  uid: string,
  fact: Draft,
): string | undefined {
  const [{ kind }, { metadata }] = [fact.metadata, present.byUid(uid)!];
  if (!isNoteKind(kind) || metadata.kind !== undefined) return undefined;
  tx.setMetadata(uid, { ...metadata, kind });
  return kind;
}

/** What the old version may have replaced, the new one may have replaced too. */
export function supersede(present: Snapshot, tx: Transaction, newer: string, older: string): void {
  const inherited = present
    .doubtsAbout(older)
    .filter((doubt) => doubt.newer === older && doubt.older !== newer);
  tx.connect(newer, older, 'supersedes');
  for (const { older: uid, confidence, statement } of inherited) {
    if (present.relation(newer, uid).doubt) continue;
    const reason = 'it replaced a memory that may have replaced this one';
    tx.setDoubt(newer, uid, { suspected: 'update', confidence, reason, statement });
  }
}
