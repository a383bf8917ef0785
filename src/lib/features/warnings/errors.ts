/** The notes that may record the cause of an error, each with its signals. It needs no model. */
import { liveText } from '../../model/lineage';
import type { Memory } from '../../model/memory';
import { anyWords, phrase } from '../../store/queries/words';
import { isStopWord } from '../../text/language';
import { sentences } from '../../text/statements';
import type { Signals } from './net';
import type { Shelf } from './shelf';
import { stemOf, tellingTermsOf } from './words';

/** Tools print the error first or last. */
const EDGE_CHARS = 2_000;
/** Of a long note, so many statements count on each side of the one that fits best. */
const AROUND = 3;
const NOTE_CHARS = 2_000;
const MAX_PHRASES = 250;
const RARE = 0.5;
const LOOKED_AT = 400;
const CANDIDATES = 5;

const WORD = /[\p{L}\p{N}]+(?:_[\p{L}\p{N}]+)*/gu;
const QUOTED = /`([^`\n]+)`|["“„]([^"“”\n]+)["“”]/g;
/** As errors are named: `ECONNREFUSED`, `TS2322`, `MissingGreenlet`. */
const CODE = /^(?:\p{Lu}[\p{Lu}_]{4,}|\p{Lu}+\d{3,}|(?:\p{Lu}\p{Ll}+){2,})$/u;
/** A stack frame or a file's position says where it failed, and not how. */
const PLACE = /^\s*(?:at |File ").*|[\w.-]*[/\\][\w./\\-]+/gm;

const wordsOf = (text: string): string[] => text.toLowerCase().match(WORD) ?? [];

export function bearingOnError(
  shelf: Shelf,
  command: string,
  error: string,
): { memory: Memory; key: string; signals: Signals }[] {
  const { store, scope, readers } = shelf;
  const edges =
    error.length > 2 * EDGE_CHARS
      ? `${error.slice(-EDGE_CHARS)}\n${error.slice(0, EDGE_CHARS)}`
      : error;
  const said = edges.replace(PLACE, ' ');
  const words = wordsOf(said);
  const telling = [...new Set(tellingTermsOf(said))];
  const phrases = [
    ...telling.filter((term) => readers.rarityOf(stemOf(term)) >= RARE).map((term) => [term]),
    ...words.slice(1).map((word, at) => [words[at]!, word]),
  ].filter((terms) => terms.every((term) => !term.includes('_')) && !terms.every(isStopWord));
  if (phrases.length === 0) return [];
  const wanted = anyWords(phrases.slice(0, MAX_PHRASES).map((terms) => phrase(terms)));
  return store.keywords
    .bestWith(wanted, LOOKED_AT)
    .filter((textId) => scope.has(textId))
    .slice(0, CANDIDATES)
    .map((textId) => {
      const memory = store.present.byText(textId)!;
      const statements = sentences(liveText(memory));
      const fits = statements.map(
        (text) => new Set(tellingTermsOf(text).filter((term) => telling.includes(term))).size,
      );
      const at = fits.indexOf(Math.max(...fits));
      const note = statements
        .slice(Math.max(0, at - AROUND), at + AROUND + 1)
        .join(' ')
        .slice(0, NOTE_CHARS);
      return {
        memory,
        key: statements[at] ?? '',
        signals: signalsOf(shelf, note, words, new Set(wordsOf(edges)), command),
      };
    });
}

function signalsOf(
  { readers }: Shelf,
  note: string,
  error: string[],
  anywhere: Set<string>,
  command: string,
): Signals {
  const typed = new Set(wordsOf(command));
  // A tool repeats its command in its output.
  const weightOf = (word: string): number =>
    typed.has(word) ? 0 : isStopWord(word) ? 0.15 : 0.3 + 0.7 * readers.rarityOf(stemOf(word));
  const weigh = (words: string[]): number => words.reduce((sum, word) => sum + weightOf(word), 0);
  const written = note.match(WORD) ?? [];
  const own = written.map((word) => word.toLowerCase());
  const held = new Set(error);

  let run = { weight: 0, start: 0, end: 0 };
  own.forEach((word, start) => {
    for (let at = error.indexOf(word); at >= 0; at = error.indexOf(word, at + 1)) {
      let length = 1;
      while (start + length < own.length && own[start + length] === error[at + length]) length++;
      const weight = weigh(own.slice(start, start + length));
      if (weight > run.weight) run = { weight, start, end: start + length };
    }
  });
  const matched = own.slice(run.start, run.end);

  const quotes = [...note.matchAll(QUOTED)].map(([, code, words]) => wordsOf(code ?? words!));
  const quote =
    quotes.find((words) => matched[0] && words.join(' ').includes(matched.join(' '))) ?? [];
  const next = written[run.end] ?? '';
  // The same message about another port, module or key is another error.
  const goesOn =
    /\d/.test(next) || new RegExp(`${written[run.end - 1]}\\W{0,2}['‘]${next}\\b`).test(note);
  const missed = [...quote, ...(goesOn ? wordsOf(next) : [])].filter((word) => !anywhere.has(word));
  const codes = written.filter((word) => CODE.test(word) && !typed.has(word.toLowerCase()));
  return {
    run: Math.sqrt(run.weight),
    runLength: Math.log1p(matched.length),
    quoted: Number(quote.length > 0 && missed.length === 0),
    missed: Math.min(1, weigh(missed)),
    code: Number(codes.some((word) => held.has(word.toLowerCase()))),
    shared: Math.sqrt(
      weigh([...new Set(own)].filter((word) => held.has(word) && !isStopWord(word))),
    ),
    command: Math.log1p(new Set(own.filter((word) => typed.has(word) && !isStopWord(word))).size),
    tellsOfFailure: readers.failureOdds(note),
  };
}
