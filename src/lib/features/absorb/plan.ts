/** Turns the judge's probabilities into what absorb does. Nothing here reads or writes the store. */
import type { Doubt, Draft } from '../../model/payloads';
import type { JudgeCard, Label } from '../../model/ports';
import type { Candidate } from './candidates';
import type { Comparison } from '../../judge/compare';
import { describeChange, sharedWords } from '../../text/differences';
import { againstSkipping, againstSuperseding, distrust, gateFor } from '../../judge/guards';

/** What is done about one match. */
export interface Step {
  match: Candidate;
  act: 'skip' | 'supersede' | 'contradict' | 'link';
  confidence: number;
  reason: string;
  doubt?: Doubt;
  /** The second judge, where it decided. */
  judge?: string;
}

export interface Plan {
  judge: string;
  /** The first one names the outcome. With none, the fact is new. */
  steps: Step[];
  /** Of the outcome. */
  confidence: number;
  /** What a skipped fact would have replaced, and so its match may have. */
  outdated?: Step[];
}

export const OUTCOMES = {
  skip: { action: 'skipped', dryAction: 'skipped', label: 'duplicate' },
  supersede: { action: 'superseded', dryAction: 'supersede', label: 'update' },
  contradict: { action: 'contradicted', dryAction: 'contradict', label: 'contradiction' },
  link: { action: 'linked', dryAction: 'create_and_link', label: 'related' },
  create: { action: 'created', dryAction: 'create', label: 'new' },
} as const satisfies Record<string, { action: string; dryAction: string; label: Label }>;

export const NO_JUDGE = 'none';

const PRECEDENCE: Step['act'][] = ['supersede', 'contradict', 'link'];
const SUSPICIONS = ['update', 'duplicate', 'contradiction'] as const;
const MAX_DOUBTS = 3;
const MAX_PLAIN_LINKS = 2;
/** A fact seldom replaces two memories. Without this bar, most lost facts were such a second one. */
const FURTHER_UPDATE = 0.95;

export function outcomeOf(plan: Plan): (typeof OUTCOMES)[keyof typeof OUTCOMES] {
  return OUTCOMES[plan.steps[0]?.act ?? 'create'];
}

export function reasonOf(plan: Plan): string {
  if (plan.steps[0]) return plan.steps[0].reason;
  return plan.judge === NO_JUDGE
    ? 'stored unjudged, and judged once the models are there'
    : 'nothing stored is about this';
}

export function planDeferred(): Plan {
  return { judge: NO_JUDGE, steps: [], confidence: 0 };
}

/** A plan for a fact whose very text is stored already, if that allows one. */
export function planEqual(fact: Draft, equals: Candidate[]): Plan | undefined {
  const match = equals.find(
    ({ project, metadata }) =>
      project === fact.project && (metadata.type ?? null) === (fact.metadata.type ?? null),
  );
  if (!match) return undefined;
  return {
    judge: 'exact',
    confidence: 1,
    steps: [{ match, act: 'skip', confidence: 1, reason: 'the same text is stored' }],
  };
}

/** The caller knows what the fact replaces, and is believed. */
export function planTold(fact: Draft, replaced: Candidate[]): Plan {
  const steps = replaced.map((match): Step => ({
    match,
    act: 'supersede',
    confidence: 1,
    reason: describeChange(match.content, fact.content),
  }));
  return { judge: 'caller', confidence: 1, steps };
}

export function planJudged(fact: Draft, comparisons: Comparison[], card: JudgeCard): Plan {
  const all = comparisons
    .flatMap((comparison) => decidedStep(fact, comparison, card) ?? [])
    .sort((a, b) => b.confidence - a.confidence)
    .map(doubtIfFurther);

  const skip = all.find(({ act }) => act === 'skip');
  if (skip) {
    const outdated = all.filter(({ act }) => act === 'supersede');
    return { judge: skip.judge ?? card.name, steps: [skip], confidence: skip.confidence, outdated };
  }

  const steps = [
    ...all.filter(({ act }) => act !== 'link'),
    ...all.filter(({ act, doubt }) => act === 'link' && doubt).slice(0, MAX_DOUBTS),
    ...all
      .filter(({ act, doubt }) => act === 'link' && !doubt)
      .sort((a, b) => b.match.similarity - a.match.similarity)
      .slice(0, MAX_PLAIN_LINKS),
  ].sort((a, b) => PRECEDENCE.indexOf(a.act) - PRECEDENCE.indexOf(b.act));
  const novelty = Math.min(1, ...comparisons.map(({ probabilities }) => probabilities.new));
  const cleared = comparisons.find(({ opinion }) => opinion?.label === 'new')?.opinion;
  const judge = (steps[0] ?? cleared)?.judge ?? card.name;
  return { judge, steps, confidence: steps[0]?.confidence ?? novelty };
}

function doubtIfFurther(step: Step, place: number, all: Step[]): Step {
  const { act, confidence } = step;
  const likeliest = all.findIndex((other) => other.act === 'supersede');
  if (act !== 'supersede' || place === likeliest || confidence >= FURTHER_UPDATE) return step;
  const reason = `${step.reason}; both kept, as the fact more likely replaces another memory`;
  return { ...step, act: 'link', reason, doubt: { suspected: 'update', confidence, reason } };
}

/** Whether the judge doubts a pair that it is trusted with. The second judge gets no other. */
export function isOpenToOpinion(fact: Draft, comparison: Comparison, card: JudgeCard): boolean {
  const step = stepFor(fact, comparison, card);
  const doubted = step?.act === 'link' && step.doubt !== undefined;
  return doubted && !distrust(fact, comparison.match, card, comparison.whole);
}

/**
 * A text can talk a language model into anything, and the first judge into nothing. So a fact is
 * skipped or superseded only if the first judge suspects the same, and no guard objects.
 */
function decidedStep(fact: Draft, comparison: Comparison, card: JudgeCard): Step | undefined {
  const { match, opinion, probabilities } = comparison;
  const first = stepFor(fact, comparison, card);
  if (!opinion || !isOpenToOpinion(fact, comparison, card)) return first;
  const { label, reason, judge } = opinion;
  const confidence = probabilities[label];
  const decided = { match, confidence, reason, judge };
  if (label === 'new') return undefined;
  if (label === 'related') return { ...decided, act: 'link' };
  if (label === 'contradiction')
    return { ...decided, act: 'contradict', doubt: { suspected: label, confidence, reason } };
  const guard = label === 'duplicate' ? againstSkipping : againstSuperseding;
  if (confidence < card.gates.doubt || guard(match.content, fact.content)) return first;
  return { ...decided, act: label === 'duplicate' ? 'skip' : 'supersede' };
}

function stepFor(fact: Draft, comparison: Comparison, card: JudgeCard): Step | undefined {
  const { match, pair, probabilities: p, whole } = comparison;
  const { gates } = card;
  const suspected = SUSPICIONS.reduce((a, b) => (p[b] > p[a] ? b : a));
  const confidence = p[suspected];

  if (confidence < gates.doubt) {
    if (p.new > 0.5) return undefined;
    const shared = sharedWords(pair.stored, pair.fact).slice(0, 4).join(', ');
    return {
      match,
      act: 'link',
      confidence: p.related,
      reason: shared ? `both speak of ${shared}` : 'same topic',
    };
  }

  const change =
    suspected === 'duplicate'
      ? 'says nothing that the stored text lacks'
      : describeChange(pair.stored, pair.fact);
  const sure = confidence >= gateFor(suspected, pair, card);
  if (suspected === 'contradiction' && sure && match.project === fact.project) {
    return {
      match,
      act: 'contradict',
      confidence,
      reason: change,
      doubt: { suspected, confidence, reason: change },
    };
  }

  const guard = suspected === 'duplicate' ? againstSkipping : againstSuperseding;
  const objection =
    distrust(fact, match, card, whole) ??
    (suspected === 'contradiction' ? null : guard(match.content, fact.content));
  if (sure && !objection) {
    return {
      match,
      act: suspected === 'duplicate' ? 'skip' : 'supersede',
      confidence,
      reason: change,
    };
  }
  const suspicion = suspected === 'duplicate' ? 'may only repeat it' : change;
  const reason = `${suspicion}; both kept, as ${objection ?? 'the judge is unsure'}`;
  return { match, act: 'link', confidence, reason, doubt: { suspected, confidence, reason } };
}
