/**
 * Finds where a file defines a name, by what programming languages have in common: a keyword, an
 * assignment or a signature starts a definition, and its indentation ends it.
 */
import { createHash } from 'node:crypto';

/** How sure it is that a note which has this name means this line. */
export const RANK = { field: 0, member: 1, top: 2 } as const;

export interface Definition {
  name: string;
  /** Counted from 0. */
  line: number;
  rank: number;
}

const MAX_LINE_CHARS = 500;
const MAX_LINES = 2_000;
const SKETCH_LINES = 8;

const NAME = String.raw`[\p{L}_$][\p{L}\p{N}_$]*`;
const DECLARES =
  'function|func|fun|fn|def|defp|defn|defun|defmodule|defmacro|define|macro_rules!|sub|proc|procedure|' +
  'class|struct|enum|union|interface|trait|protocol|object|record|module|type|data|message|service|rpc|' +
  'TABLE|table|VIEW|view|FUNCTION|PROCEDURE';
/** Its brackets must pair up. If it could end at any `>`, a line of markup would take hours to match. */
const GENERIC = '<(?:[^<>=]|<(?:[^<>=]|<[^<>=]*>)*>)*>';
/** Modifiers and types, as in `public static Map<A, B>`. */
const LEAD = String.raw`(?:[\p{L}_@][\p{L}\p{N}_.:$]*(?:${GENERIC}|\([\w" ]*\))?[\[\]?*&]*\s+[*&]*){0,6}?`;
/** In `struct cart *load(…)` and `enum class Color`, the name comes later. */
const NO_TYPE = String.raw`(?!(?:struct|enum|union)\s+\w+[\s*]+\w+\s*[(;=[]|\w+\s+(?:${DECLARES})\s+\w)`;
const STARTS = [
  // Go has the receiver before the name, and Ruby and Lua the owner.
  String.raw`^[(#]?${LEAD}${NO_TYPE}(?:${DECLARES})\*?\s+(?:\([^()]*\)\s*|<[^<>]*>\s*|IF NOT EXISTS\s+)?(?:\w+[.:])*(${NAME})`,
  String.raw`^${LEAD}["'#]?(${NAME})["']?\s*(?:[?:+]?=(?![=>~])|<-|[?!]?:(?![:/]))`,
  String.raw`^${LEAD}(?:\w+::)*#?(${NAME})\s*(?:<[^()]*>)?\(`,
].map((pattern) => new RegExp(pattern, 'u')) as [RegExp, RegExp, RegExp];
/** A line that starts so uses names, and defines none. */
const USES =
  /^(?:return|await|yield|throw|raise|new|delete|if|elif|else|for|while|switch|case|when|match|with|catch|except|assert|print|echo|import|from|use|using|go|defer|not|and|or)\b/;
const COMMENT = /^(?:\/\/|\/\*|\*(?:\s|\/|$)|#(?:\s|$)|--\s|;|<!--)/;
const CLOSES = /^(?:[)\]}]|(?:end|fi|done|esac)\b)/;
const PROSE =
  /\.(?:md|mdx|mdc|cursorrules|markdown|txt|rst|adoc|html?|svg|csv|lock|snap|patch|diff)$/i;

const indentOf = (line: string): number => line.length - line.trimStart().length;

/** The examples in documentation define nothing. */
export const holdsCode = (path: string): boolean =>
  !PROSE.test(path) || path.endsWith('CMakeLists.txt');

/** The name that a line defines. `next` is the line after it, where that is known. */
export function definedBy(line: string, next = '{'): Omit<Definition, 'line'> | undefined {
  const text = line.trim();
  if (text.length > MAX_LINE_CHARS || COMMENT.test(text) || USES.test(text)) return undefined;
  const top = indentOf(line) === 0;
  const [declared, assigned, signed] = STARTS;

  let name = declared.exec(text)?.[1];
  if (name) return { name, rank: top ? RANK.top : RANK.member };
  name = assigned.exec(text)?.[1];
  if (name) {
    // Below the top, only a constant or a function is more than a local variable or a key.
    const stands = name === name.toUpperCase() || /=>|\b(?:function|static)\b/.test(text);
    const isKey = /^["']?[\w$]+["']?\s*:(?!.*=)/.test(text);
    if (isKey) return { name, rank: top ? RANK.member : RANK.field };
    return { name, rank: top ? RANK.top : stands ? RANK.member : RANK.field };
  }
  const [start = '', called] = signed.exec(text) ?? [];
  if (!called || text.endsWith(';')) return undefined;
  // Unlike a call, a signature has a type before it or a body after it.
  const typed = /\S\s+[*&]*[\w:#]+\s*(?:<.*>)?\($/.test(start);
  const opens = /^[^"'`]*\)[^()]*\{(?:.*\})?$/.test(text) && !/=>|\bfunc(?:tion)?\b/.test(text);
  if (typed || opens || (text.endsWith(')') && next.trim() === '{'))
    return { name: called, rank: top ? RANK.top : RANK.member };
  return undefined;
}

/** A file's text, with what has been worked out about it. */
export class Source {
  readonly lines: string[];
  readonly #defined = new Map<string, Definition[]>();
  #hashes: Set<string> | undefined;

  constructor(text: string) {
    this.lines = text.split(/\r\n?|\n/);
  }

  /** Every line that defines the name. */
  definitionsOf(name: string): Definition[] {
    let found = this.#defined.get(name);
    if (!found) {
      found = this.lines.flatMap((text, line) => {
        const defined = text.includes(name) && definedBy(text, this.lines[line + 1] ?? '');
        return defined && defined.name === name ? [{ ...defined, line }] : [];
      });
      this.#defined.set(name, found);
    }
    return found;
  }

  /** The lines of a definition, without comments and empty ones. */
  bodyOf({ line }: Definition): string[] {
    const body = [this.lines[line]!];
    const indent = indentOf(body[0]!);
    let quote = openQuote(body[0]!);
    for (const next of this.lines.slice(line + 1, line + MAX_LINES)) {
      const text = next.trim();
      if (quote) {
        body.push(next);
        if (text.includes(quote)) quote = undefined;
        continue;
      }
      if (!text || COMMENT.test(text)) continue;
      // A brace on a line of its own, and a list in YAML, stand right below what they belong to.
      const goesOn =
        CLOSES.test(text) ||
        text === '{' ||
        (text.startsWith('- ') && body[0]!.trimEnd().endsWith(':'));
      const depth = indentOf(next) - indent;
      if (depth < 0 || (depth === 0 && !goesOn)) break;
      body.push(next);
      quote = openQuote(text);
      if (depth === 0 && CLOSES.test(text) && !/[{([:]$/.test(text)) break;
    }
    return body.map((text) => text.slice(Math.min(indent, indentOf(text))));
  }

  /** A few of its lines, as hashes. Files that have most lines in common have most of these. */
  get sketch(): string {
    return [...this.#lineHashes()].sort().slice(0, SKETCH_LINES).join('');
  }

  /** The share of another file's sketch that this one holds. */
  resembles(sketch: string): number {
    const wanted = sketch.match(/.{5}/g) ?? [];
    return wanted.filter((hash) => this.#lineHashes().has(hash)).length / (wanted.length || 1);
  }

  #lineHashes(): Set<string> {
    return (this.#hashes ??= new Set(
      this.lines
        .slice(0, MAX_LINES)
        .map(unformatted)
        .filter((line) => /[\p{L}\p{N}]/u.test(line))
        .map((line) => hashOf(line, 5)),
    ));
  }
}

/** The quote with which a line leaves a string open. Inside that, indentation means nothing. */
function openQuote(line: string): string | undefined {
  const quotes = /[=(]\s*\w*`$/.test(line.slice(-80).trimEnd()) ? ['`'] : ['"""', "'''"];
  return quotes.find((quote) => line.split(quote).length % 2 === 0);
}

/** Without what a formatter changes. */
export function unformatted(code: string): string {
  return code
    .replace(/[\s;]+/g, '')
    .replaceAll("'", '"')
    .replace(/,(?=[)\]}]|$)/g, '');
}

export function hashOf(text: string, length: number): string {
  return createHash('sha256').update(text).digest('base64url').slice(0, length);
}
