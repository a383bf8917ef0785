/** Puts the pairs that the judge is unsure of to a language model, where one may decide. */
import type { Opinion } from '../../judge/compare';
import type { Draft } from '../../model/payloads';
import type { JudgeCard, Pair } from '../../model/ports';
import type { Counsel } from '../counsel/counsel';
import { opinionOn } from '../counsel/second-opinion';
import { isOpenToOpinion, outcomeOf, planJudged } from './plan';
import { weigh, type Compared } from './weigh';

const MAX_PAIRS = 3;

/** The same comparisons, those in doubt with the model's opinion where it gave one in time. */
export async function withSecondOpinions(
  counsel: Counsel,
  fact: Draft,
  comparisons: Compared[],
  card: JudgeCard,
): Promise<Compared[]> {
  if (!(await counsel.mayDecide())) return comparisons;
  if (outcomeOf(planJudged(fact, comparisons, card)).action === 'skipped') return comparisons;
  const suspicion = ({ odds }: Compared): number => 1 - odds.related - odds.new;
  const doubted = comparisons
    .filter((compared) => isOpenToOpinion(fact, compared, card))
    .sort((a, b) => suspicion(b) - suspicion(a))
    .slice(0, MAX_PAIRS);
  // Its word is taken for the suspect alone, so that is what it is shown.
  const shown = (compared: Compared): Pair => ({
    ...compared.pair,
    stored: weigh(fact, compared, card)[0]?.statement.text ?? compared.pair.stored,
  });
  const opinions = new Map<Compared, Opinion | undefined>();
  for (const compared of doubted) opinions.set(compared, await opinionOn(counsel, shown(compared)));
  return comparisons.map((compared) => ({ ...compared, opinion: opinions.get(compared) }));
}
