/** Measures a language model as second judge. Nothing is stored. */
import { compare } from '../../judge/compare';
import { MemoraError } from '../../shared/errors';
import type { Store } from '../../store/store';
import { outcomeOf, planEqual, planJudged } from '../absorb/plan';
import { Counsel } from '../counsel/counsel';
import { partsOf } from '../../judge/windows';
import type { Candidate } from '../absorb/candidates';
import { withSecondOpinions } from '../absorb/opinions';

export async function tryPair(
  store: Store,
  stored: string,
  content: string,
): Promise<{ alone: string; together: string; answered: boolean; problem?: string }> {
  const fact = { project: 'evaluation', content, tags: [], metadata: {} };
  const match: Candidate = {
    ...fact,
    content: stored,
    uid: 'stored',
    hlc: 0,
    createdAt: store.now(),
    agent: null,
    outdated: [],
  };
  const judge = await store.models.judge();
  if (!judge)
    throw new MemoraError('no_judge', `This needs the judge, and ${store.whyMissing('judge')}`);
  const equal = stored === content ? planEqual(fact, [match]) : undefined;
  const comparisons = [await compare(judge, content, match, partsOf(content)?.[0])];
  const counsel = new Counsel(store.models, { onTrial: true });
  const second = await withSecondOpinions(counsel, fact, comparisons, judge.card);
  const labelOf = (read: typeof comparisons): string =>
    outcomeOf(equal ?? planJudged(fact, read, judge.card)).label;
  return {
    alone: labelOf(comparisons),
    together: labelOf(second),
    answered: Boolean(second[0]!.opinion),
    problem: counsel.problem,
  };
}
