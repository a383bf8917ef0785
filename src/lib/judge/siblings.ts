/** Texts that are alike in all but their subject: two routes, two builds, staging and production. */
import { mentions } from '../text/differences';
import { isStopWord } from '../text/language';

/** Texts that name different members of a group differ in subject. */
export const VARIANTS: RegExp[][] = [
  [
    /(?<!pre-)\bprod(?:uction|uktion|uktiv\w*)?\b/i,
    /\bstag(?:ing|e)\b/i,
    /\b(?:local(?:ly)?|lokal\w*)\b/i,
    /\bsandbox/i,
  ],
  [/\bios\b/i, /\bandroid\b/i],
  [/\blinux\b/i, /\bwindows\b/i, /\bmac(?:os)?\b/i],
];

/** The environment or platform of the stored text, if the fact speaks only of another. */
export function otherVariant(stored: string, fact: string): string | undefined {
  for (const group of VARIANTS) {
    const inFact = group.filter((pattern) => pattern.test(fact));
    const left = group.find((pattern) => pattern.test(stored) && !inFact.includes(pattern));
    if (left && inFact.length > 0) return left.exec(stored)![0];
  }
  return undefined;
}

/** Code, a path, a flag, a ticket or a serial number. A short or dotted number is mostly a value. */
const IDENTIFIER = /^`|\w[/_]\w|^[/.#-]+\w|[a-z]\.[a-z]|[A-Z]-\d|^\d{3,}$/;
const SUBJECT_WORDS = 3;

/** The words that open a statement, up to its identifier. None if they have no identifier. */
function namedSubject(statement: string): string[] {
  const words = (statement.replaceAll('**', '').match(/`[^`]+`|[^\s|:,]+/g) ?? []).slice(
    0,
    SUBJECT_WORDS + 1,
  );
  const start = /^(?:the|der|die|das)$/i.test(words[0] ?? '') ? 1 : 0;
  const opening = words.slice(start, start + SUBJECT_WORDS);
  const end = opening.findIndex((word) => IDENTIFIER.test(word));
  const subject = opening.slice(0, end + 1);
  return subject.some((word) => word !== word.toUpperCase() && isStopWord(word.toLowerCase()))
    ? []
    : subject;
}

/**
 * Whether two statements open with different identifiers in the same place. In `Lint: CMD` the label
 * is the subject and the command its value, so two commands under one label are no siblings.
 */
export function areSiblings(statement: string, cause: string, fact: string): boolean {
  const [own, other] = [namedSubject(statement), namedSubject(cause)];
  if (own.length === 0 || other.length === 0) return false;
  const labelOf = (text: string): string | undefined => /^([^`:]{1,40}):\W* `/.exec(text)?.[1];
  const [label, otherLabel] = [labelOf(statement), labelOf(cause)];
  if (label && otherLabel) return !mentions(otherLabel, label) && !mentions(label, otherLabel);
  // Before a value stands a verb, as in "Run `make`". Before a name stands its kind, as in "PR 311".
  const isName = (subject: string[]): boolean =>
    subject.length === 1 || !subject.at(-1)!.startsWith('`');
  const lacks = (text: string) => (word: string) => !text.includes(word.replaceAll('`', ''));
  return (
    own.length === other.length &&
    own.length <= 2 &&
    isName(own) &&
    own.some(lacks(fact)) &&
    other.some(lacks(statement))
  );
}
