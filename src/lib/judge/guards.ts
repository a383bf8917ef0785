/**
 * Checks that stand between a confident judge and the loss of a fact. Each gives the reason to keep
 * both texts, or null. They can only ever turn an action into a doubt.
 */
import type { Draft } from '../model/payloads';
import type { JudgeCard, Pair } from '../model/ports';
import { languageOf } from '../text/language';
import type { Candidate } from '../features/absorb/candidates';
import { isGerman, mentions, namesIn } from '../text/differences';
import { quantitiesIn, quantitiesOnlyIn } from '../text/quantities';

/** Words that tell siblings apart. Texts that name different members of a group differ in subject. */
const SIBLINGS: RegExp[][] = [
  [
    /(?<!pre-)\bprod(?:uction|uktion|uktiv\w*)?\b/i,
    /\bstag(?:ing|e)\b/i,
    /\b(?:local(?:ly)?|lokal\w*)\b/i,
    /\bsandbox/i,
  ],
  [/\bios\b/i, /\bandroid\b/i],
  [/\blinux\b/i, /\bwindows\b/i, /\bmac(?:os)?\b/i],
];

const TENTATIVE =
  /\b(?:maybe|perhaps|propos(?:al|es|ed|ing)|suggest(?:s|ed)|considering|thinking (?:about|of)|plan(?:s|ning) to|vielleicht|vorschlag|schlägt .{0,80}vor|überleg(?:t|en))\b|\?\s*$/i;

/** Reasons not to act on the judge's word at all. */
export function distrust(
  fact: Draft,
  match: Candidate,
  card: JudgeCard,
  whole: boolean,
): string | null {
  if (match.project !== fact.project) return 'the match is global, and this fact is not';
  if ((match.metadata.type ?? null) !== (fact.metadata.type ?? null))
    return 'the two are of different types';
  if (!whole) return 'the texts are too long for the judge to read whole';
  const language = [match.content, fact.content]
    .map(languageOf)
    .find((code) => !card.languages.includes(code));
  if (language) return `the judge is not trusted in this language (${language})`;
  return null;
}

/** The probability from which the judge's suspicion is acted on. */
export function gateFor(
  suspected: 'duplicate' | 'update' | 'contradiction',
  { stored, fact }: Pair,
  { gates }: JudgeCard,
): number {
  const english = [stored, fact].every((text) => languageOf(text) === 'en');
  if (english || suspected === 'contradiction') return gates[suspected];
  return Math.max(gates[suspected], gates.foreign);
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
  const sibling = SIBLINGS.flat().find((pattern) => pattern.test(fact) && !pattern.test(stored));
  return sibling ? `only the new fact says ${sibling.exec(fact)![0]}` : null;
}

export function againstSuperseding(stored: string, fact: string): string | null {
  for (const group of SIBLINGS) {
    const inStored = group.filter((pattern) => pattern.test(stored));
    const inFact = group.filter((pattern) => pattern.test(fact));
    const left = inStored.find((pattern) => !inFact.includes(pattern));
    if (left && inFact.length > 0) return `only the older one speaks of ${left.exec(stored)![0]}`;
  }
  return TENTATIVE.test(fact) && !TENTATIVE.test(stored)
    ? 'the new fact may be only a proposal'
    : null;
}
