/**
 * Checks that stand between a confident judge and the loss of a fact. Each gives the reason to keep
 * both texts, or null. They can only ever weaken what is done.
 */
import { KINDS, type Kind } from '../model/kinds';
import type { Worded } from '../model/lineage';
import type { Draft } from '../model/payloads';
import type { JudgeCard, Pair } from '../model/ports';
import { ruleLineOf } from '../model/rule-lines';
import { fingerprint } from '../shared/digest';
import { isGerman, mentions, namesIn } from '../text/differences';
import { languageOf } from '../text/language';
import { quantitiesIn, quantitiesOnlyIn } from '../text/quantities';
import { timeOfCause } from './dates';
import type { Finding } from './findings';
import { areSiblings, otherVariant, VARIANTS } from './siblings';

/** A stored text that a fact is compared with. */
export interface Match extends Draft, Worded {
  createdAt: number;
  agent: string | null;
  pinned?: boolean;
}

const TENTATIVE =
  /\b(?:maybe|perhaps|propos(?:al|es|ed|ing)|suggest(?:s|ed)|considering|thinking (?:about|of)|plan(?:s|ning) to|vielleicht|vorschlag|schlägt .{0,80}vor|überleg(?:t|en))\b|\?\s*$/i;

/** Reasons why the fact may not take the match's place, whatever the two say. */
export function barrier(fact: Draft, match: Draft): string | null {
  if (match.project !== fact.project) return 'the match is global, and this fact is not';
  if ((match.metadata.type ?? null) !== (fact.metadata.type ?? null))
    return 'the two are of different types';
  const inFiles = ruleLineOf(fact.metadata) && ruleLineOf(match.metadata);
  if (inFiles && fingerprint(fact.content) !== fingerprint(match.content))
    return 'a rule file says each of the two';
  return null;
}

/** Why the judge's word is not enough for one kind of statement to retire another. */
export function againstKinds(newer: Kind, older: Kind): string | null {
  return KINDS[newer].retires.includes(older) ? null : `a ${newer} retires no ${older}`;
}

/** The language of a pair on which the judge was not measured, if there is one. */
export function unmeasured({ stored, fact }: Pair, card: JudgeCard): string | undefined {
  return [stored, fact].map(languageOf).find((code) => !card.languages.includes(code));
}

/** A fact of less than this share of a text's length can only repeat a part of it. */
const EXCERPT = 0.6;

/** The probability from which the judge's answer is acted on. */
export function gateFor(
  answer: 'duplicate' | 'extension' | 'update' | 'contradiction',
  pair: Pair,
  card: JudgeCard,
): number {
  const { gates } = card;
  if (unmeasured(pair, card)) return Infinity;
  const english = [pair.stored, pair.fact].every((text) => languageOf(text) === 'en');
  const isExcerpt = answer === 'duplicate' && pair.fact.length < EXCERPT * pair.stored.length;
  const gate = gates[isExcerpt ? 'excerpt' : answer];
  return english || answer === 'contradiction' ? gate : Math.max(gate, gates.foreign);
}

/** A fact that quotes a memory, without the number, date, age and author that say where it is from. */
export function withoutSource(fact: string, { content, agent }: Match): string {
  const [before, ...after] = fact.split(content.replace(/\.$/, ''));
  if (after.length !== 1) return fact;
  const frame = `${before} ${after[0]}`
    .replaceAll(agent ?? '', '')
    .replace(/#\d+|\d{4}-\d\d-\d\d|\b\w+ \w+ ago\b|\b(?:Memora|Claude(?:.Code)?|Codex)\b/gi, '');
  return `${content}\n${frame}`;
}

export function againstSkipping(stored: string, fact: string): string | null {
  // "One" is as often a pronoun, and "a week" only another way to say "weekly".
  const measured = quantitiesIn(stored).some(({ unit }) => unit);
  const quantity = quantitiesOnlyIn(fact, stored).find(
    ({ text, number, unit }) => number !== '1' || /\d/.test(text) || (unit && measured),
  );
  const extra =
    quantity?.text ?? namesIn(fact, isGerman(stored, fact)).find((name) => !mentions(stored, name));
  if (extra) return `only the new fact says ${extra}`;
  const sibling = VARIANTS.flat().find((pattern) => pattern.test(fact) && !pattern.test(stored));
  return sibling ? `only the new fact says ${sibling.exec(fact)![0]}` : null;
}

export interface Objection {
  reason: string;
  /** Whether it shows that both texts hold, so that there is nothing to suspect either. */
  settles: boolean;
}

export function againstRetiring(fact: string, match: Match, finding: Finding): Objection | null {
  const [statement, cause] = [finding.statement.text, finding.cause.text];
  const time = timeOfCause(
    { statement, note: match.content, savedAt: match.createdAt },
    { cause, note: fact },
  );
  if (time) return { reason: 'the fact tells of an earlier time', settles: time === 'history' };
  if (areSiblings(statement, cause, fact))
    return { reason: 'the two name different things', settles: finding.suspected !== 'update' };
  const variant = otherVariant(statement, fact);
  if (variant) return { reason: `only the older one speaks of ${variant}`, settles: false };
  return TENTATIVE.test(cause) && !TENTATIVE.test(statement)
    ? { reason: 'the new fact may be only a proposal', settles: false }
    : null;
}
