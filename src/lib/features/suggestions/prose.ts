/** What somebody wrote in their own words: a text without the code, logs and forms around that. */
import type { Passage } from '../../shared/suggestions';

const FENCE = /^[ \t]*(`{3,}|~{3,})[^]*?(?:^[ \t]*\1|$(?![^]))/gm;
const COMMENT = /<!--[^]*?(?:-->|$)/g;
/** Clients and hooks, Memora's among them, put what they add into tags such as `<system-reminder>`. */
const ADDED = /<((?:memora|details|[a-z]+[-_])[\w-]*)(?:\s[^<>]{0,200})?>[^]*?<\/\1>/g;
const UNSEEN = /[^\P{Cc}\n\t]|[\u200b\u202a-\u202e\u2066-\u2069\ufeff\u{e0000}-\u{e007f}]/gu;
// eslint-disable-next-line no-control-regex
const COLOUR = /\x1b\[[\d;]*m/g;

/** A quotation, a table's row, a check box or a heading. */
const MARKED_UP = /^\s*(?:>|\||[-*] \[[ xX]\]|#{1,6} )/;
/** As the lines of a log begin. */
const LOGGED = [
  /^\W{0,3}\d[\d/:.T -]{7}/,
  /^\W{0,3}(?:npm (?:ERR|WARN|warn|error)|(?:ERROR|FAIL|FAILED|FATAL|WARN|WARNING|INFO|DEBUG)\b)/,
  /^\W{0,3}(?:\w*(?:Error|Exception|Warning)|error|warning|fatal|panic|hint)(?:\[\w+\]| TS\d+)?: /,
  /^\s+(?:at \S|File "|\d+:\d+ )|^\S{1,200}:\d+:\d+/,
];
/** A shell's prompt. What follows is the command's output. */
const TERMINAL =
  /^(?:[$❯➜] |PS [A-Z]:\\|(?:\(\S{1,40}\) )?[\w.-]{1,40}@\S{1,200}(?: \S{1,80})? ?[$%#] )[^]*/m;
/** Git's trailers, and the lines that hosts and agents add. */
const TRAILER =
  /^(?:[A-Z][a-z]*(?:-[A-Za-z]+)+: |(?:Closes|Fixes|Resolves|Refs?):? \S+$|\(cherry picked from|\W*Generated with )/;
const REVERTS = /This reverts commit [\da-f]+(?:, reversing\s+changes made to [\da-f]+)?[.,]?/g;
/** A line break inside a paragraph of a commit's message. */
const WRAP = /(?<=\S)\n(?![ \t]*(?:\n|[-*] |\d+\. ))/g;

const LEAST_LETTERS = 0.5;

function isOutput(line: string): boolean {
  if (LOGGED.some((start) => start.test(line))) return true;
  const signs = line.replace(/\s+/g, '');
  return signs.replace(/[^\p{L}\p{M}]+/gu, '').length < LEAST_LETTERS * signs.length;
}

const isProse = (line: string): boolean => !MARKED_UP.test(line) && !isOutput(line);

/** The subject is prose, whatever it looks like. */
function ofMessage(text: string): string {
  const [subject, ...body] = text.replace(REVERTS, '').trimStart().split('\n');
  const kept = body.map((line) => (isProse(line) && !TRAILER.test(line) ? line.trimEnd() : ''));
  return [subject, ...kept].join('\n').replace(WRAP, ' ');
}

/** A pasted log has sentences too, so all goes that lies between its first line and its last. */
function ofPrompt(text: string): string {
  const lines = text.replace(TERMINAL, '').split('\n');
  const [first, last] = [lines.findIndex(isOutput), lines.findLastIndex(isOutput)];
  return lines.filter((line, at) => (at < first || at > last) && isProse(line)).join('\n');
}

const ofReply = (text: string): string => text.split('\n').filter(isProse).join('\n');

const CLEANERS = { prompt: ofPrompt, reply: ofReply, commit: ofMessage, revert: ofMessage };

/** One line for each paragraph or item of a list. */
export function proseOf(text: string, from: Passage['from']): string {
  const bare = [COLOUR, UNSEEN, FENCE, COMMENT, ADDED].reduce(
    (rest, noise) => rest.replace(noise, ''),
    text,
  );
  return CLEANERS[from](bare)
    .split('\n')
    .map((line) => line.replace(/\s+/g, ' ').trim())
    .filter(Boolean)
    .join('\n');
}
