import { compare, joined } from '../../judge/compare';
import { isCurrentMemory, type Memory } from '../../model/memory';
import type { Draft } from '../../model/payloads';
import type { Judge } from '../../model/ports';
import { ruleLineOf } from '../../model/rule-lines';
import { pause } from '../../shared/pause';
import type { Embedded } from '../../store/indexes/embeddings';
import type { Store } from '../../store/store';
import { Counsel } from '../counsel/counsel';
import { equalTexts, hasCandidates, nearTexts, probesOf, worthJudging } from './candidates';
import type { Candidate, Chosen, Probe } from './candidates';
import { withSecondOpinions } from './opinions';
import { planDeferred, planEqual, planJudged, type Plan } from './plan';
import type { Rehearsal } from './rehearsal';
import { probesOfRule, rivalsOfRule, withoutHeadings } from './rule-candidates';
import type { Compared } from './weigh';

export interface Circumstances {
  /** The fact's own memory, when it is judged late. */
  stored?: Memory;
  /** The second judge, where several facts share its time. */
  counsel?: Counsel;
  /** In a dry run, what its earlier facts would have changed. */
  rehearsal?: Rehearsal;
  /** Called before each part of a long fact. It may throw to give up. */
  onPart?: (done: number, total: number) => void;
}

const ALONE: Plan = { judge: 'search', steps: [], confidence: 1 };

/**
 * Plans a fact and hands the plan to `act` while it still holds. Deciding is one at a time, so two
 * agents cannot both create a fact or fork a chain. An edit can still come between, and then the
 * fact is judged again.
 */
export async function decide<T>(
  store: Store,
  fact: Draft,
  embedded: Embedded | null,
  { stored, counsel = new Counsel(store.models), rehearsal, onPart }: Circumstances,
  act: (plan: Plan) => T,
): Promise<T> {
  return store.deciding.run(async () => {
    const isRule = ruleLineOf(fact.metadata) !== undefined;
    let probes: Probe[] | null | undefined;
    for (;;) {
      const equals = equalTexts(store, fact, stored);
      const equal = planEqual(fact, rehearsal?.equal(fact, equals) ?? equals);
      if (equal) return act(equal);
      if (isRule && embedded && !rehearsal && !hasCandidates(store, fact, stored))
        return act(ALONE);
      probes ??=
        embedded &&
        (await (isRule
          ? probesOfRule(store, fact, embedded)
          : probesOf(store, fact.content, embedded)));
      if (!probes) return act(planDeferred());

      const found = new Map<string, Candidate>();
      const pairs: [Probe, Chosen][] = [];
      for (const probe of probes) {
        if (probes.length > 1) await pause();
        const near = nearTexts(store, fact, probe, stored);
        for (const { match } of near) if (!found.has(match.uid)) found.set(match.uid, match);
        const all = rehearsal?.near(fact, probe, near) ?? near;
        const chosen = isRule ? await rivalsOfRule(store, all, probe) : worthJudging(all, probe);
        for (const one of chosen) pairs.push([probe, one]);
      }
      if (pairs.length === 0) return act(ALONE);
      const judge = await store.models.judge();
      const first = judge && (await compareAll(judge, fact, pairs, onPart));
      if (!first) return act(planDeferred());

      const comparisons = await withSecondOpinions(counsel, fact, first, judge.card);
      const read = comparisons.flatMap(({ match }) => found.get(match.uid) ?? []);
      if (read.every((match) => isUnchanged(store, match)))
        return act(planJudged(fact, comparisons, judge.card));
    }
  });
}

/** One comparison for each match. Null if the judge fails: that must not cost the fact. */
async function compareAll(
  judge: Judge,
  fact: Draft,
  pairs: [Probe, Chosen][],
  onPart: Circumstances['onPart'],
): Promise<Compared[] | null> {
  const byMatch = new Map<string, Compared>();
  for (const [done, [{ part }, { match, behind }]] of pairs.entries()) {
    if (part) onPart?.(done, pairs.length);
    const reader = withoutHeadings(judge, fact, match);
    const compared = await compare(reader, fact.content, match, part).catch(() => null);
    if (!compared) return null;
    const earlier = byMatch.get(match.uid);
    byMatch.set(match.uid, {
      ...(earlier ? joined(earlier, compared) : compared),
      behind: Math.min(behind, earlier?.behind ?? behind),
    });
  }
  return [...byMatch.values()];
}

function isUnchanged(store: Store, { uid, content, outdated }: Candidate): boolean {
  const memory = store.present.byUid(uid);
  return (
    memory?.content === content &&
    memory.outdated.length === outdated.length &&
    isCurrentMemory(memory)
  );
}
