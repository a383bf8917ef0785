import { Counsel } from '../counsel/counsel';
import { withSecondOpinions } from '../counsel/second-opinion';
import type { Draft } from '../../model/payloads';
import type { Query } from '../../search/rank';
import { isCurrentMemory, type Memory } from '../../model/memory';
import type { Store } from '../../store/store';
import { equalTexts, nearTexts, type Candidate } from './candidates';
import { compare } from '../../judge/compare';
import { planDeferred, planEqual, planJudged, type Plan } from './plan';

export interface Circumstances {
  /** The fact's own memory, when it is judged late. */
  stored?: Memory;
  /** The second judge, where several facts share its time. */
  counsel?: Counsel;
  /** Changes the candidates, as a dry run must for the facts that it has not stored. */
  adjust?: (found: Candidate[], kind: 'equal' | 'near') => Candidate[];
}

/**
 * Plans a fact and hands the plan to `act` while it still holds. Deciding is one at a time, so two
 * agents cannot both create a fact or fork a chain. An edit can still come between, and then the
 * fact is judged again.
 */
export function decide<T>(
  store: Store,
  fact: Draft,
  query: Query,
  { stored, counsel = new Counsel(store.models), adjust = (found) => found }: Circumstances,
  act: (plan: Plan) => T,
): Promise<T> {
  return store.deciding.run(async () => {
    for (;;) {
      const equal = planEqual(fact, adjust(equalTexts(store, fact, stored), 'equal'));
      if (equal) return act(equal);
      if (!query.embedded) return act(planDeferred());

      const found = nearTexts(store, fact, query, stored);
      const candidates = adjust(found, 'near');
      if (candidates.length === 0) return act({ judge: 'search', steps: [], confidence: 1 });
      const judge = await store.models.judge();
      if (!judge) return act(planDeferred());

      // A judge that fails now must not cost the fact. It is loaded anew for the late judging.
      const first = await compare(judge, fact.content, candidates).catch(() => null);
      if (!first) return act(planDeferred());
      const comparisons = await withSecondOpinions(counsel, fact, first, judge.card);
      if (found.every((candidate) => isUnchanged(store, candidate))) {
        return act(planJudged(fact, comparisons, judge.card));
      }
    }
  });
}

function isUnchanged(store: Store, { uid, content }: Candidate): boolean {
  const memory = store.present.byUid(uid);
  return memory !== undefined && isCurrentMemory(memory) && memory.content === content;
}
