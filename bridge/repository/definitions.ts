/**
 * Tells which name a line defines, by what programming languages have in common: a keyword, an
 * assignment or a signature starts a definition.
 */

/**
 * How sure it is that a note which has this name means this line. A `field` may be a local variable
 * or an argument, and an `attribute` is known to belong to a type or to a table of settings.
 */
export const RANK = { field: 0, attribute: 1, member: 2, top: 3 } as const;

export interface Definition {
  name: string;
  /** Counted from 0. */
  line: number;
  rank: number;
  /** Set if it gives the name a value, and has no keyword or signature. */
  assigns?: true;
}

const MAX_LINE_CHARS = 500;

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
export const COMMENT = /^(?:\/\/|\/\*|\*(?:\s|\/|$)|#(?:\s|$)|--\s|;|<!--)/;
const PROSE =
  /\.(?:md|mdx|mdc|cursorrules|markdown|txt|rst|adoc|html?|svg|csv|lock|snap|patch|diff|\d)$/i;
const ASIDE =
  /(?:^|[/_.-])(?:tests?|specs?)[/_.-]|Tests?[./]|(?:^|\/)_*(?:testdata|examples?|fixtures|mocks|playground|docs)_*\//;
export const HOLDER =
  /^(?:[\w()@]+\s+)*?(?:class|struct|interface|enum|object|trait|type|message)\s/;
const GROUP = /^(?:const|var|type) \($/;

export const indentOf = (line: string): number => line.length - line.trimStart().length;

/** The examples in documentation define nothing. */
export const holdsCode = (path: string): boolean =>
  !PROSE.test(path) || path.endsWith('CMakeLists.txt');

/** Tests and examples use the names of the real code, and of other people's, for their own ends. */
export const isAside = (path: string): boolean => ASIDE.test(path);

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
    const below = stands && !isKey ? RANK.member : RANK.field;
    return { name, rank: !top ? below : isKey ? RANK.member : RANK.top, assigns: true };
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

/** The name that a line starts with. Inside a Go struct or an enum, that alone defines it. */
const firstNameIn = (line: string): string | undefined => /^\s+([\w$]+)/.exec(line)?.[1];

/** For a line that is seen without those around it. */
export const namesDefinedBy = (line: string): string[] =>
  [definedBy(line)?.name, firstNameIn(line)].filter((name) => name !== undefined);

/** What an indented line defines, in view of the lines that enclose it, the nearest first. */
export function definedWithin(
  line: string,
  next: string,
  enclosing: string[],
): Omit<Definition, 'line'> | undefined {
  const own = definedBy(line, next);
  const parent = enclosing[0]?.trim();
  if (parent === undefined) return own;
  const name = own?.name ?? firstNameIn(line);
  if (GROUP.test(parent) && enclosing.length === 1)
    return name ? { name, rank: RANK.top, assigns: true } : undefined;
  if (!own)
    return name && HOLDER.test(parent) && /\b(?:struct|enum)\b/.test(parent)
      ? { name, rank: RANK.attribute }
      : undefined;
  const holds = (outer: string): boolean =>
    HOLDER.test(outer.trim()) || /^[^()]*[{:]\s*$/.test(outer);
  return own.rank === RANK.field && enclosing.every(holds) ? { ...own, rank: RANK.attribute } : own;
}
