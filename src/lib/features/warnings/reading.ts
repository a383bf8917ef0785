/** A step, an edit or a note as a bag of stems, each with how surely the text shuns it. */
import { statementsOf } from '../../model/kind-of';
import type { Memory } from '../../model/memory';
import { ruleLineOf } from '../../model/rule-lines';
import { sentences } from '../../text/statements';
import type { Readers } from './learnt';
import { shunnedIn } from './shunned';
import { stemOf, tellingTermsOf, tokensOf, type Token } from './words';

export interface Word {
  term: string;
  shunned: number;
  isName: boolean;
  /** The stems that follow it. */
  next: string[];
}

export type Words = Map<string, Word>;

export interface ReadStatement {
  text: string;
  words: Words;
  /** The words that it shuns, or nothing. */
  shuns: string;
  /** The pieces of code that it shuns, each up to its arguments. */
  code: string[];
  rejection: number;
  rule: number;
}

const MAX_STATEMENTS = 40;
const UNSURE = 0.4;
const LEAST_BAN = 0.3;
const CODE = /`([^`(]+\(?)[^`]*`/g;

/** Of a word that comes twice, `settle` picks the stance that counts. */
function add(words: Words, tokens: Token[], shunned: number[], settle: typeof Math.min): Words {
  let last: Word | undefined;
  tokens.forEach(({ text, isName }, place) => {
    for (const term of tellingTermsOf(text)) {
      const stem = stemOf(term);
      const word = words.get(stem) ?? { term, shunned: shunned[place] ?? 0, isName, next: [] };
      word.shunned = settle(word.shunned, shunned[place] ?? 0);
      word.isName ||= isName;
      last?.next.push(stem);
      words.set(stem, (last = word));
    }
  });
  return words;
}

/** "Remove Redis from the sessions and use Redis for the carts" pursues Redis. */
export function readStep({ steps }: Readers, text: string): Words {
  const words: Words = new Map();
  for (const tokens of sentences(text).map(tokensOf))
    add(words, tokens, shunnedIn(steps, tokens), Math.min);
  return words;
}

/** A step without the words that it shuns. */
export function pursuedIn({ steps }: Readers, text: string): string {
  const kept = sentences(text).map((sentence) => {
    const tokens = tokensOf(sentence);
    const shunned = shunnedIn(steps, tokens);
    return tokens.reduceRight(
      (rest, { start, text }, at) =>
        shunned[at]! < 0.5 ? rest : rest.slice(0, start) + rest.slice(start + text.length),
      sentence,
    );
  });
  return kept.join(' ').replace(/\s+/g, ' ').trim();
}

/** Code takes no stance. */
export function readCode(lines: string[]): Words {
  const words: Words = new Map();
  for (const line of lines) add(words, tokensOf(line), [], Math.min);
  return words;
}

/** The statements that still hold. Of a long note, those that `matter` most. */
export function readNote(
  readers: Readers,
  memory: Memory,
  matter: (text: string) => number = () => 0,
): ReadStatement[] {
  // A line of a rule file is a rule, however it is worded.
  const isRule = ruleLineOf(memory.metadata) !== undefined;
  const all = statementsOf(memory).map(({ text, kind, odds, part }, place) => {
    // Most rules forbid nothing, and the tagger would still pick some of their words.
    const isMild =
      kind !== 'rejection' && (isRule || kind === 'rule') && readers.banOdds(text) < LEAST_BAN;
    // The reason for a rejection is a plain fact by its words alone.
    const rejection = isMild ? 0 : Math.max(odds.rejection, kind === 'rejection' ? 0.6 : 0);
    return {
      text,
      place,
      part,
      isMild,
      rejection,
      rule: Math.max(odds.rule, isRule || kind === 'rule' ? 0.6 : 0),
    };
  });
  const kept =
    all.length <= MAX_STATEMENTS
      ? all
      : all
          .map((one) => ({ ...one, worth: matter(one.text) + one.rejection + one.rule }))
          .sort((a, b) => b.worth - a.worth)
          .slice(0, MAX_STATEMENTS);
  return kept.map(({ text, place, part, isMild, rejection, rule }): ReadStatement => {
    const tokens = tokensOf(text);
    const tagged = isMild ? tokens.map(() => 0) : shunnedIn(readers.notes, tokens, place);
    // Where the tagger finds nothing in what tells of an attempt, any word of it may be the one.
    const floor = part === 'tried' || part === 'whole' ? UNSURE * (1 - Math.max(0, ...tagged)) : 0;
    const shunned = tagged.map((share) => Math.max(share, floor));
    const bar = Math.max(0.15, Math.max(...shunned) / 2);
    const shuns = tokens.flatMap((token, at) => (shunned[at]! >= bar ? token.text : [])).join(' ');
    const code = [...text.matchAll(CODE)].flatMap(({ 0: span, 1: name, index }) =>
      tokens.some(
        ({ start }, at) => shunned[at]! >= bar && start > index && start < index + span.length,
      )
        ? name!.trim()
        : [],
    );
    const words = add(new Map(), tokens, shunned, Math.max);
    return { text, words, shuns, code, rejection, rule };
  });
}
