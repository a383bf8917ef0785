/** Turns what the judge found into what absorb does. Nothing here reads or writes the store. */
import { barrier, unmeasured } from '../../judge/guards';
import { liveText, saysMoreThan, type Quote } from '../../model/lineage';
import type { Doubt, Draft } from '../../model/payloads';
import type { JudgeCard, Label } from '../../model/ports';
import { groupBy } from '../../shared/group';
import { describeChange, sharedWords } from '../../text/differences';
import type { Candidate } from './candidates';
import { covers, weigh, weighAll, whyNoRepeat, type Compared, type Weighed } from './weigh';

/** What is done about one match. */
export interface Step {
  match: Candidate;
  act: 'skip' | 'supersede' | 'outdate' | 'contradict' | 'link';
  confidence: number;
  reason: string;
  /** The statements that it outdates. Without them, `supersede` replaces the match as a whole. */
  quotes?: Quote[];
  doubt?: Doubt;
  /** The doubt the other way round: the match may replace the fact, which is an old lesson. */
  overtaken?: Doubt;
  /** The second judge, where it decided. */
  judge?: string;
}

export interface Suspect {
  match: Candidate;
  quote: Quote;
  confidence: number;
}

export interface Plan {
  judge: string;
  /** The first one names the outcome. With none, the fact is new. */
  steps: Step[];
  /** Of the outcome. */
  confidence: number;
  /** The statements that may be outdated, the likeliest first. */
  suspects?: Suspect[];
  /** The open TODOs and issues that the fact seems to report as done. */
  done?: Candidate[];
}

const LINKED = { action: 'linked', dryAction: 'create_and_link', label: 'related' } as const;

export const OUTCOMES = {
  skip: { action: 'skipped', dryAction: 'skipped', label: 'duplicate' },
  supersede: { action: 'superseded', dryAction: 'supersede', label: 'update' },
  contradict: { action: 'contradicted', dryAction: 'contradict', label: 'contradiction' },
  outdate: LINKED,
  link: LINKED,
  create: { action: 'created', dryAction: 'create', label: 'new' },
} as const satisfies Record<string, { action: string; dryAction: string; label: Label }>;

export const NO_JUDGE = 'none';

const PRECEDENCE: Step['act'][] = ['supersede', 'contradict', 'outdate', 'link'];
const MAX_SUSPECTS = 3;
const MAX_DOUBTS = 2;
const MAX_PLAIN_LINKS = 2;
/** Most of the judge's examples allow both `related` and `new`, and it leans to the first. */
const UNRELATED = 0.25;

export function outcomeOf(plan: Plan): (typeof OUTCOMES)[keyof typeof OUTCOMES] {
  return OUTCOMES[plan.steps[0]?.act ?? 'create'];
}

export function reasonOf(plan: Plan): string {
  if (plan.steps[0]) return plan.steps[0].reason;
  return plan.judge === NO_JUDGE
    ? 'stored unjudged, and judged once the models are there'
    : 'nothing stored is about this';
}

/** The words that a step hides. */
export function retiredBy({ act, match, quotes }: Step): string[] {
  return quotes?.map(({ text }) => text) ?? (act === 'supersede' ? [match.content] : []);
}

export function planDeferred(): Plan {
  return { judge: NO_JUDGE, steps: [], confidence: 0 };
}

/** A plan for a fact whose very text is stored already, if that allows one. */
export function planEqual(fact: Draft, equals: Candidate[]): Plan | undefined {
  const match = equals.find((equal) => equal.outdated.length === 0 && !barrier(fact, equal));
  if (!match) return undefined;
  return {
    judge: 'exact',
    confidence: 1,
    steps: [{ match, act: 'skip', confidence: 1, reason: 'the same text is stored' }],
  };
}

/** The caller knows what the fact replaces, and is believed. */
export function planTold(fact: Draft, replaced: { match: Candidate; quotes?: Quote[] }[]): Plan {
  const steps = replaced.map(({ match, quotes }): Step => {
    const old = quotes?.map(({ text }) => text).join(' ') ?? liveText(match);
    return {
      match,
      ...retiring(match, quotes),
      confidence: 1,
      reason: describeChange(old, fact.content),
    };
  });
  return { judge: 'caller', confidence: 1, steps: inOrder(steps) };
}

/** A memory is replaced as a whole only if these quotes alone leave nothing of it. */
export function retiring(match: Candidate, quotes?: Quote[]): Pick<Step, 'act' | 'quotes'> {
  if (!quotes || !saysMoreThan(match.content, quotes)) return { act: 'supersede' };
  const rest = saysMoreThan(match.content, [...match.outdated, ...quotes]);
  return { act: rest ? 'outdate' : 'supersede', quotes };
}

export function planJudged(fact: Draft, comparisons: Compared[], card: JudgeCard): Plan {
  const weighed = weighAll(fact, comparisons, card);
  const all = weighed
    .flatMap(({ compared: { match }, found }) => found.map((finding) => ({ ...finding, match })))
    .sort((a, b) => b.conflict - a.conflict);

  const repeated = comparisons
    .filter((compared) => covers('duplicate', fact, compared, card))
    .sort((a, b) => b.odds.duplicate - a.odds.duplicate)[0];
  if (repeated) {
    const { match, odds, opinion } = repeated;
    const reason = opinion?.reason ?? 'says nothing that the stored text lacks';
    const confidence = odds.duplicate;
    // What the fact would have outdated, its match may have.
    const suspects = all.filter(
      (found) => found.answer === 'retire' && found.match.hlc < match.hlc,
    );
    return {
      judge: opinion?.judge ?? card.name,
      steps: [{ match, act: 'skip', confidence, reason }],
      confidence,
      suspects: suspects.slice(0, MAX_SUSPECTS),
    };
  }

  // A fact that clashes with many texts needs a person once or twice, not once for each.
  const asked = all.filter(({ answer }) => answer === 'contradict' || answer === 'ask');
  const doubted = [...groupBy(asked, ({ match }) => match).values()]
    .slice(0, MAX_DOUBTS)
    .map(([likeliest]) => likeliest);
  const spared = new Set(asked.filter((one) => !doubted.includes(one)).map(({ quote }) => quote));
  const found = weighed.flatMap(({ compared, found }) => {
    const kept = found.filter(({ quote }) => !spared.has(quote));
    return stepFor(fact, compared, kept, card) ?? [];
  });
  const hidden = new Set(found.filter(({ act }) => act === 'supersede').map(({ match }) => match));
  const suspects = all
    .filter(
      ({ answer, quote, match }) =>
        (answer === 'suspect' || (answer === 'contradict' && spared.has(quote))) &&
        !hidden.has(match),
    )
    .slice(0, MAX_SUSPECTS);

  const isPlain = (step: Step): boolean => step.act === 'link' && !step.doubt && !step.overtaken;
  const steps = inOrder([
    ...found.filter((step) => !isPlain(step)).sort((a, b) => b.confidence - a.confidence),
    ...found.filter(isPlain).slice(0, MAX_PLAIN_LINKS),
  ]);
  const cleared = comparisons.find(({ opinion }) => opinion?.label === 'new')?.opinion;
  return {
    judge: (steps[0] ?? cleared)?.judge ?? card.name,
    steps,
    confidence:
      steps[0]?.confidence ??
      Math.min(1, ...comparisons.map(({ odds }) => odds.new + odds.related)),
    suspects,
    done: [...new Set(all.filter(({ answer }) => answer === 'close').map(({ match }) => match))],
  };
}

function inOrder(steps: Step[]): Step[] {
  return steps.sort((a, b) => PRECEDENCE.indexOf(a.act) - PRECEDENCE.indexOf(b.act));
}

/** Whether the judge is unsure of a pair that it is trusted with. The second judge gets no other. */
export function isOpenToOpinion(fact: Draft, compared: Compared, card: JudgeCard): boolean {
  const { match, odds, pair } = compared;
  if (barrier(fact, match) || unmeasured(pair, card)) return false;
  if (covers('extension', fact, compared, card)) return false;
  const [likeliest] = weigh(fact, compared, card);
  if (likeliest) return likeliest.answer === 'suspect';
  return Math.max(odds.duplicate, odds.extension) >= card.gates.suspect;
}

function stepFor(
  fact: Draft,
  compared: Compared,
  found: Weighed[],
  card: JudgeCard,
): Step | undefined {
  const { match, odds, pair, opinion } = compared;
  const retired = found.filter(({ answer }) => answer === 'retire');
  const asked = found.find(({ answer }) => answer === 'contradict' || answer === 'ask');
  const changeIn = ({ quote, cause, objection }: Weighed): string =>
    (opinion?.reason ?? describeChange(quote.text, cause.text)) +
    (objection ? `; both kept, as ${objection}` : '');
  const doubt = asked && {
    suspected: asked.suspected,
    confidence: asked.confidence,
    reason: changeIn(asked),
    ...(saysMoreThan(match.content, [asked.quote]) && { statement: asked.quote }),
    ...(saysMoreThan(fact.content, [asked.cause]) && { cause: asked.cause }),
  };
  const step = (act: Pick<Step, 'act' | 'quotes'>, confidence: number, reason: string): Step => ({
    match,
    ...act,
    confidence,
    reason,
    doubt: act.act === 'supersede' ? undefined : doubt,
    judge: act.act === 'link' ? undefined : opinion?.judge,
  });

  const overtaken = found.find(({ answer }) => answer === 'overtaken');
  if (overtaken) {
    const { conflict: confidence, cause } = overtaken;
    const reason = describeChange(cause.text, overtaken.quote.text);
    const statement = saysMoreThan(fact.content, [cause]) ? cause : undefined;
    return {
      ...step(
        { act: 'link' },
        confidence,
        `the stored text is newer, and may replace it: ${reason}`,
      ),
      overtaken: { suspected: 'update', confidence, reason, statement },
    };
  }
  if (retired[0]) {
    const quotes = retired.map(({ quote }) => quote).sort((a, b) => a.start - b.start);
    return step(retiring(match, quotes), retired[0].confidence, changeIn(retired[0]));
  }
  if (asked) {
    const act = asked.answer === 'contradict' ? 'contradict' : 'link';
    return step({ act }, asked.confidence, changeIn(asked));
  }
  if (covers('extension', fact, compared, card))
    return step({ act: 'supersede' }, odds.extension, describeChange(pair.stored, pair.fact));
  if (opinion?.label === 'new' || (odds.new > UNRELATED && opinion?.label !== 'related'))
    return undefined;
  if (found[0]?.objection) return step({ act: 'link' }, odds.related, changeIn(found[0]));
  if (odds.duplicate > 0.5 && !opinion) {
    const why = whyNoRepeat(fact, match) ?? 'the judge is unsure';
    return step({ act: 'link' }, odds.duplicate, `may only repeat it; both kept, as ${why}`);
  }
  const shared = sharedWords(pair.stored, pair.fact).slice(0, 4).join(', ');
  const ruled = opinion?.label === 'related';
  const reason = ruled ? opinion.reason : shared ? `both speak of ${shared}` : 'same topic';
  return {
    ...step({ act: 'link' }, odds.related, reason),
    judge: ruled ? opinion.judge : undefined,
  };
}
