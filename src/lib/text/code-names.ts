/** The paths and symbols that a text may name. It guesses freely, since only what exists is anchored. */
import type { Names } from '../shared/repository';

const MAX_NAMES = 40;
const MAX_CHARS = 300;
/** An unquoted path is read with up to so many spaces in it. */
const MAX_SPACES = 3;

const TOKEN = /(?:(?!\]\()[^\s`"“”«»<>|,;*=，。、：；（）「」])+/gu;
const QUOTED = /`([^`\n]{1,300})`|["“]([^"”\n]{1,300})["”]/g;
const PATH_LIKE = /[/\\]|\.[\p{L}\p{N}]*\p{L}[\p{L}\p{N}]*$|^\p{Lu}\p{Ll}+file$/u;
const IDENTIFIER = /(?<![\w$\p{sc=Latn}-])[A-Za-z_$][\w$]*(?:(?:\.|::|#|->)[A-Za-z_$][\w$]*)*/gu;
/** As no word of prose is written: with an underscore or `::`, or a capital after its first letter. */
const CODE_LIKE = /\w_|_\w|::|[a-z\d]\.?[A-Z]|[A-Z]{2}\w/;

/** Null if it can name nothing. */
export function namesIn(text: string): Names | null {
  const quoted = [...text.matchAll(QUOTED)].map(([, code, words]) => (code ?? words)!.trim());
  const paths = new Map(
    [...quoted.filter(mayBeQuotedPath).map((name) => [name]), ...pathsIn(text)].map((readings) => [
      readings.join('\n'),
      readings,
    ]),
  );
  const [symbols, words] = [new Set<string>(), new Set<string>()];
  // The parts of a path or an address are no symbols, but what follows `path:` may be one.
  const prose = text.replace(TOKEN, (token) =>
    token.includes('://') ? '' : token.replace(/^[^:#]*[/\\][^:#]*/, ' '),
  );
  for (const { 0: name, index } of prose.matchAll(IDENTIFIER)) {
    if (name.length < 3 || name.length > MAX_CHARS) continue;
    const [before, after] = [
      prose.slice(Math.max(0, index - 2), index),
      prose[index + name.length],
    ];
    const marked = after === '(' || (before.endsWith('`') && after === '`');
    if (marked || CODE_LIKE.test(name)) symbols.add(name);
    // A capital says something only inside a sentence.
    else if (/\W/.test(name) || /^(?:[\p{L}\p{N}] [A-Z]|.?[`:#.]\w)/u.test(before + name))
      words.add(name);
  }
  if (paths.size + symbols.size === 0) return null;
  return {
    paths: [...paths.values()].slice(0, MAX_NAMES),
    symbols: [...symbols].slice(0, MAX_NAMES),
    words: paths.size > 0 ? [...words].slice(0, MAX_NAMES) : [],
  };
}

const mayBeQuotedPath = (name: string): boolean =>
  /\s/.test(name) ? PATH_LIKE.test(name) : /^[A-Z][\w-]*$/.test(name);

function* pathsIn(text: string): Generator<string[]> {
  const tokens = [...text.matchAll(TOKEN)];
  for (const [place, { 0: token, index }] of tokens.entries()) {
    if (token.length > MAX_CHARS || token.includes('://')) continue;
    // Without a line number, a symbol or the punctuation of its sentence.
    const own = token.replace(/(?<=..)[:#].*/, '').replace(/(?:['’]s)?[.!?)\]}'’_…]*$/, '');
    // In a script without spaces, a path touches the words around it.
    const ascii = /[^\0-\x7f]/.test(own) ? (own.match(/[\w./\\@+-]{3,}/g) ?? []) : [];
    yield* ascii.filter((run) => PATH_LIKE.test(run)).map((run) => [own, run]);
    if (!PATH_LIKE.test(own) || !/[\p{L}\p{N}]/u.test(own)) continue;

    const readings = [own];
    for (let first = place; first > 0 && place - first < MAX_SPACES; first--) {
      const { 0: word, index: start } = tokens[first - 1]!;
      if (word.length > MAX_CHARS || text.slice(start + word.length, tokens[first]!.index) !== ' ')
        break;
      readings.unshift(text.slice(start, index + own.length));
    }
    yield [...new Set(readings.flatMap((one) => [one, one.replace(/^[([{'‘@_]+/, '')]))];
  }
}
