/** The words of a text, as warnings compare them. */
import { isStopWord } from '../../text/language';
import { indexTerms } from '../../text/terms';

export interface Token {
  /** In lower case. A word, or a mark that ends a clause. */
  word: string;
  start: number;
  /** Written like the name of a tool, a setting or a symbol. */
  isName: boolean;
  text: string;
}

const TOKEN = /[\p{L}\p{N}_]+(?:['’./-][\p{L}\p{N}_]+)*|[,;:()!?—–]|\.(?!\S)|(?<=\s)-(?=\s)/gu;
const NAME = /.\p{Lu}|[_./]|\p{L}\d/u;
const MAX_TOKENS = 120;
const ENDING = /(?<=\p{L}{3})(?:ations?|ions?|ing|ed|es|(?<!s)s|e|ly)$/u;
const STEM_LETTERS = 7;

export function tokensOf(sentence: string): Token[] {
  const matches = [...sentence.matchAll(TOKEN)].slice(0, MAX_TOKENS);
  return matches.map(({ 0: text, index: start }, place) => ({
    text,
    start,
    word: text.toLowerCase().replaceAll('’', "'"),
    isName: NAME.test(text) || sentence[start - 1] === '`' || (place > 0 && /^\p{Lu}./u.test(text)),
  }));
}

/** Rough, so that "caching" meets "cache" and "retries" meets "retry". */
export function stemOf(term: string): string {
  if (/\d/.test(term)) return term;
  const bare = term.replace(ENDING, '').replace(/(?<=..)(.)\1$/u, '$1');
  return bare.replace(/y$/, 'i').slice(0, STEM_LETTERS);
}

export function tellingTermsOf(text: string): string[] {
  return indexTerms(text).filter((term) => !isStopWord(term));
}
