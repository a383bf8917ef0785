/** What the judge's word on one stored text amounts to, once the guards have had theirs. */
import { kindAt, kindOf } from '../../model/kind-of';
import type { Comparison } from '../../judge/compare';
import { findingsOf, PERHAPS_SAME_CLAIM, type Finding } from '../../judge/findings';
import { againstRetiring, againstSkipping, barrier, gateFor } from '../../judge/guards';
import { againstKinds, unmeasured, withoutSource } from '../../judge/guards';
import { isClosed, isWork } from '../../model/items';
import { liveText, quoteOf, spanOf } from '../../model/lineage';
import type { Draft } from '../../model/payloads';
import type { JudgeCard } from '../../model/ports';
import { around, trimmed } from '../../text/spans';
import type { Candidate, Chosen } from './candidates';
import { predates } from './dated';
import { confidenceAmong } from './rivals';

export type Compared = Comparison<Candidate> & Partial<Pick<Chosen, 'behind'>>;

export interface Weighed extends Finding {
  /**
   * `retire` hides the words, `contradict` and `ask` open an item in Review, `close` offers to close
   * a TODO or an issue, and `suspect` quotes the words to the caller. With `overtaken`, the fact is
   * an old lesson, and it is the stored text that may replace it.
   */
  answer: 'retire' | 'contradict' | 'ask' | 'close' | 'suspect' | 'overtaken';
  /** Why it is not acted on, where that is not the judge's uncertainty. */
  objection?: string;
}

/** Whether the stored text says all of the fact (`duplicate`), or the fact all of it (`extension`). */
export function covers(
  answer: 'duplicate' | 'extension',
  fact: Draft,
  { match, odds, pair, whole, opinion }: Compared,
  card: JudgeCard,
): boolean {
  const gate = gateFor(answer, pair, card);
  const seconded = opinion?.label === (answer === 'duplicate' ? answer : 'update');
  if (opinion && !seconded) return false;
  const least = seconded && gate <= 1 ? card.gates.suspect : gate;
  if (!whole || odds[answer] < least || barrier(fact, match)) return false;
  if (answer === 'duplicate') return !whyNoRepeat(fact, match);
  if (predates(fact, match)) return false;
  // Within one kind, a fuller text loses nothing.
  const [newer, older] = [kindOf(fact), kindOf(match)];
  if (match.pinned || (newer !== older && againstKinds(newer, older))) return false;
  return !againstSkipping(fact.content, liveText(match));
}

export function whyNoRepeat(fact: Draft, match: Candidate): string | null {
  return (
    barrier(fact, match) ?? againstSkipping(liveText(match), withoutSource(fact.content, match))
  );
}

/** A statement is retired only if the judge is sure enough with its rivals in view. */
export function weighAll(
  fact: Draft,
  comparisons: Compared[],
  card: JudgeCard,
): { compared: Compared; found: Weighed[] }[] {
  const weighed = comparisons.map((compared) => ({ compared, found: weigh(fact, compared, card) }));
  const rivals = weighed.flatMap(({ compared, found }) =>
    found.map((finding) => ({
      compared,
      finding,
      uid: compared.match.uid,
      behind: compared.behind ?? 0,
    })),
  );
  for (const rival of rivals) {
    const { compared, finding } = rival;
    if (finding.answer !== 'retire' || compared.opinion) continue;
    if (confidenceAmong(rival, rivals) < card.gates.update) finding.answer = 'suspect';
  }
  return weighed.map(({ compared, found }) => ({
    compared,
    found: found.flatMap((finding) => withNeighbours(compared.match.content, finding)),
  }));
}

/** Clauses that may belong to a claim are quoted with a suspect, and are suspects beside a retired one. */
function withNeighbours(content: string, finding: Weighed): Weighed[] {
  const { answer, quote, wider, conflict } = finding;
  if (answer === 'suspect') return [{ ...finding, quote: wider }];
  if (answer !== 'retire') return [finding];
  const rest = around(spanOf(wider), [spanOf(quote)]).flatMap(
    (span) => trimmed(content, span) ?? [],
  );
  return [
    finding,
    ...rest.map((span): Weighed => ({
      ...finding,
      answer: 'suspect',
      quote: quoteOf(content, span),
      conflict: PERHAPS_SAME_CLAIM * conflict,
    })),
  ];
}

export function weigh(fact: Draft, comparison: Compared, card: JudgeCard): Weighed[] {
  const { opinion } = comparison;
  if (opinion?.label === 'new' || opinion?.label === 'related') return [];
  return findingsOf(fact.content, comparison)
    .filter(({ conflict }) => conflict >= card.gates.suspect)
    .flatMap((finding, place) => weighOne(fact, comparison, finding, place === 0, card) ?? []);
}

/**
 * A text can talk a language model into anything, and the first judge into nothing. So the second
 * judge only decides the statement that the first suspects most, and no guard may object.
 */
function weighOne(
  fact: Draft,
  { match, pair, opinion }: Compared,
  found: Finding,
  likeliest: boolean,
  card: JudgeCard,
): Weighed | undefined {
  const label = likeliest ? opinion?.label : undefined;
  const seconded = label === 'contradiction' || (label === 'update' && found.suspected === label);
  const finding = seconded ? { ...found, suspected: label } : found;
  const { suspected, confidence, conflict, statement } = finding;
  const objection = againstRetiring(fact.content, match, finding);
  if (objection?.settles) return undefined;
  const answered = (answer: Weighed['answer'], why?: string): Weighed => ({
    ...finding,
    answer,
    objection: why,
  });

  if (predates(fact, match)) {
    const clashes = conflict >= gateFor('contradiction', pair, card) && !isWork(match.metadata);
    return clashes ? answered('overtaken') : undefined;
  }

  // A suspect is settled by outdating it, so only what the fact may replace can be one.
  const barred = barrier(fact, match);
  const suspect = (why?: string): Weighed | undefined =>
    barred ? undefined : answered('suspect', why);

  const language = unmeasured(pair, card);
  if (language) {
    const sure = suspected === 'update' && confidence >= card.gates.update;
    return sure ? suspect(`the judge was not measured in this language (${language})`) : undefined;
  }
  if (isWork(match.metadata) && !isWork(fact.metadata))
    return suspected === 'update' && conflict >= 0.5 && !isClosed(match.metadata)
      ? answered('close')
      : undefined;
  if (objection) return suspect(objection.reason);
  if (!seconded && confidence < gateFor(suspected, pair, card)) return suspect();
  if (barred) return answered('ask', barred);
  if (suspected === 'contradiction') return answered('contradict');
  const unfit = againstKinds(kindAt(fact, finding.cause), kindAt(match, statement));
  if (unfit) return suspect(unfit);
  return match.pinned ? answered('ask', 'a person has pinned it') : answered('retire');
}
