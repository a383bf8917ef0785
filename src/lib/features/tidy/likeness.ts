/** The judge's word on whether two stored memories say the same. */
import { compare, type Comparison, type Opinion } from '../../judge/compare';
import { describeChange } from '../../text/differences';
import { againstSkipping, barrier, unmeasured } from '../../judge/guards';
import { partsOf } from '../../judge/windows';
import { liveText } from '../../model/lineage';
import type { Counsel } from '../counsel/counsel';
import { opinionOn } from '../counsel/second-opinion';
import { explain } from '../counsel/writing';
import type { Judge, JudgeCard } from '../../model/ports';
import type { Memory } from '../../model/memory';
import { fingerprint } from '../../shared/digest';

export interface Likeness {
  verdict: 'duplicate' | 'similar' | 'different';
  confidence: number;
  reasoning: string;
  action: 'merge' | 'keep_both' | 'review';
  /** Who gave the verdict. */
  judge: string;
  /** The language model, where it wrote the reasoning. */
  reasonedBy?: string;
  /** Of duplicates: the one that says it all, and the one that adds nothing. */
  repeat?: { keep: Memory; drop: Memory };
}

/** Equal texts need no judge. */
export function equalLikeness(older: Memory, newer: Memory): Likeness | undefined {
  if (fingerprint(liveText(older)) !== fingerprint(liveText(newer))) return undefined;
  const same = { verdict: 'duplicate', confidence: 1, judge: 'exact' } as const;
  if (older.project !== newer.project)
    return { ...same, action: 'review', reasoning: 'the same text, but one of them is global' };
  if (older.metadata.type !== newer.metadata.type)
    return { ...same, action: 'review', reasoning: 'the same text, but of different types' };
  const repeat = { keep: older, drop: newer };
  return { ...same, action: 'merge', reasoning: 'the same text', repeat };
}

/**
 * Asks both ways round, since either memory may be the one that adds nothing. With `counsel`, the
 * language model decides what the judge doubts, and words the reasoning.
 */
export async function judgeLikeness(
  judge: Judge,
  older: Memory,
  newer: Memory,
  counsel?: Counsel,
): Promise<Likeness> {
  const equal = equalLikeness(older, newer);
  if (equal) return equal;

  const { card } = judge;
  const read = async (keep: Memory, drop: Memory): Promise<Reading> => {
    const text = liveText(drop);
    const comparison = await compare(judge, text, keep, partsOf(text)?.[0]);
    const trusted = comparison.whole && !barrier(drop, keep) && !unmeasured(comparison.pair, card);
    const mayDrop = trusted && !againstSkipping(liveText(keep), text);
    return { ...comparison, keep, drop, trusted, mayDrop };
  };
  const readings: Readings = [await read(older, newer), await read(newer, older)];
  const first = { ...likenessOf(readings, card), judge: card.name };
  if (!counsel || !(await counsel.adviser())) return first;

  const [{ pair, trusted }] = readings;
  const open = first.action === 'review' && trusted;
  const opinion = open && (await counsel.mayDecide()) ? await opinionOn(counsel, pair) : undefined;
  const second = opinion && likenessBy(opinion, readings, card);
  if (second) return second;
  const words = await explain(counsel, pair);
  return words ? { ...first, reasoning: words.value, reasonedBy: words.model } : first;
}

/** As in absorb, it takes both judges to call one memory a repeat, and no guard may object. */
function likenessBy(
  { label, reason, judge }: Opinion,
  readings: Readings,
  { gates }: JudgeCard,
): Likeness | undefined {
  const said = { judge, reasonedBy: judge, reasoning: reason };
  if (label !== 'duplicate') {
    return {
      ...said,
      verdict: label === 'new' ? 'different' : 'similar',
      confidence: readings[0].odds[label],
      action: label === 'new' || label === 'related' ? 'keep_both' : 'review',
    };
  }
  const [{ keep, drop, odds, mayDrop }] = readings;
  const confidence = odds.duplicate;
  const conflicts = readings.some((reading) => reading.odds.contradiction >= gates.contradiction);
  if (!mayDrop || conflicts || confidence < gates.suspect) return undefined;
  return { ...said, verdict: 'duplicate', confidence, action: 'merge', repeat: { keep, drop } };
}

function likenessOf(readings: Readings, { gates }: JudgeCard): Omit<Likeness, 'judge'> {
  const [forward] = readings;
  const { keep: older, drop: newer } = forward;
  const highest = (label: keyof Comparison['odds']): number =>
    Math.max(...readings.map(({ odds }) => odds[label]));
  const difference = describeChange(forward.pair.stored, forward.pair.fact);

  const conflicts = highest('contradiction') >= gates.contradiction;
  const repeated = readings.find(
    ({ odds, mayDrop }) => odds.duplicate >= gates.duplicate && mayDrop,
  );
  if (repeated && !conflicts) {
    const { keep, drop, odds } = repeated;
    return {
      verdict: 'duplicate',
      confidence: odds.duplicate,
      action: 'merge',
      reasoning: `#${drop.number} says nothing that #${keep.number} lacks. In wording: ${difference}`,
      repeat: { keep, drop },
    };
  }

  const p = forward.odds;
  if (p.new > 0.5 && !conflicts) {
    const reasoning = `about different things: ${difference}`;
    return { verdict: 'different', confidence: p.new, action: 'keep_both', reasoning };
  }
  const suspicions: [number, string][] = [
    [highest('contradiction'), 'they may conflict'],
    [p.update + p.extension, `#${newer.number} may replace #${older.number}`],
    [highest('duplicate'), 'one may only repeat the other'],
  ];
  const [strength, suspicion] = suspicions.reduce((a, b) => (b[0] > a[0] ? b : a));
  const doubted = strength >= gates.suspect;
  return {
    verdict: 'similar',
    confidence: Math.max(0, 1 - p.duplicate - p.new),
    action: doubted ? 'review' : 'keep_both',
    reasoning: `${doubted ? suspicion : 'both can hold'}: ${difference}`,
  };
}

/** With the older memory as the one to keep, and then the newer. */
type Readings = [Reading, Reading];

interface Reading extends Comparison {
  keep: Memory;
  drop: Memory;
  /** Whether the judge's word counts for this pair, and whether the guards let `drop` go. */
  trusted: boolean;
  mayDrop: boolean;
}
