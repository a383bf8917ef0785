/** Reads the English or German sentence around a name for the value that it gives. */
import type { Span } from '../spans';
import { MARK, type Finding } from './finding';
import { isFunctionWord, lookOf } from './look';
import { IDENTIFIER, judge, type Role, type Tie } from './names';
import { wordAt, wordsBetween, type Word } from './words';

const REACH_CHARS = 160;
const WORDS_AFTER = 14;
const WORDS_BEFORE = 8;

const words = (list: string): Set<string> => new Set(list.split(' '));
const COPULAS = words(
  "is was are were be been it's remains stays reads became becomes ist war sind wurde lautet lauten lautete heißt bleibt = - – — -> → =>",
);
/** They lead to a value, but as often to a host or a place. */
const TOWARDS = words('to auf zu');
const ARTICLES = words('the our my your their its his her das der die unser mein dein');
const ENTERS = words('use type enter try paste');
/** German puts the verb after the value. */
const ENTERS_LAST = words('verwenden benutzen nutzen eingeben nehmen');
const PRONOUN_NEXT = /^ (?:it|mine|ours|the new one|the value|es|er|sie|das neue)\b/i;
const AS = words('as als');
const FILLERS = words(
  'now please bitte actually indeed übrigens still just currently simply always jetzt nun noch immer weiterhin aktuell derzeit zuletzt wieder set changed reset defaults',
);
/** What follows one of these is named as something else. */
const LABELS = words(
  'commit sha hash checksum digest fingerprint id uuid revision rev version build branch tag user username benutzer nutzer host server ssid request trace in on at for from für von über via by',
);

const endsSentence = ({ written }: Word): boolean => /[.?]["')*]{0,2}$/.test(written);
/** `name=value` and a flag are judged by their own name. */
const standsAlone = ({ text }: Word): boolean =>
  !/^(?:--|-p|-[\w-]{0,22}$|-?[A-Za-z_][\w.-]{1,40}=[^=])/.test(text);

/** The values in the rest of the sentence. */
export function* valuesAfter(
  text: string,
  name: Span,
  role: Role,
  most = WORDS_AFTER,
): Generator<Finding> {
  const from = name.end;
  const reach = text.slice(from, from + REACH_CHARS);
  // The rest of the name's own word is punctuation, or makes it a part of a path or of code.
  const tail = /^["'`*)]{0,3}(?:['’]s)?[:,]?(?:\*\*)?(?=\s)/.exec(reach)?.[0];
  if (tail === undefined) return;
  const lineEnd = reach.search(/\n(?![ \t]*\p{Ll}+ )/u);
  const to = from + (lineEnd < 0 ? reach.length : lineEnd);
  const below = lineEnd < 0 ? undefined : valueBelow(text, from, to);
  const foundBelow = below && judge(below, role, 'stated');
  if (foundBelow) yield foundBelow;

  let lead = tail.includes(':') ? ':' : '';
  /** Whether the sentence is about the secret, and not about a "password policy" or "key rotation". */
  let isSubject = true;
  const isPhrase = /phrase$|mnemonic/i.test(text.slice(name.start, name.end));
  let count = 0;
  let namesUser = false;
  let before = '';
  let isIdentifier = false;
  for (let word of wordsBetween(text, from + tail.length, to)) {
    // "ada / X" and "as ada with X"
    const followsUser =
      role === 'login' && (lead === '/' || (namesUser && /^(?:with|mit)$/.test(lead)));
    // "Keep the password as X."
    const isKeptAs = role === 'password' && lead === 'as' && count === 1;
    const isStated = followsUser || (isSubject && (lead === ':' || COPULAS.has(lead) || isKeptAs));
    const isTowards = isSubject && TOWARDS.has(lead);
    if (isStated || isTowards || count === 0) {
      const quotation = wordAt(text, word.next - word.written.length, true)!;
      if (lookOf(quotation.text) !== 'none') word = quotation;
      else if (isStated && isPhrase) word = phraseAt(text, word) ?? word;
    }
    const look = lookOf(word.text);
    const next = wordAfter(text, word.next);
    const isPlain = look === 'digits' || look === 'simple' || look === 'hex';
    // "The password is 1024 bytes at most."
    const isAmount = /^\d{4}$/.test(word.written) && next !== undefined && !isFunctionWord(next);
    const isEntered =
      role === 'password' && isSubject && (ENTERS.has(lead) || ENTERS_LAST.has(next ?? ''));
    const isSet = isTowards && (!isPlain || word.quoted || changes(text, from, word.start));
    const tie: Tie =
      ((count === 0 || isStated || isSet) && !isAmount) || isEntered ? 'stated' : 'near';

    // A text may be redacted twice, and its value has then been taken.
    if (tie !== 'near' && word.written.includes(MARK)) return;
    const isLabelled =
      LABELS.has(lead) || (role === 'login' && AS.has(lead)) || (!isSubject && isIdentifier);
    if (standsAlone(word) && !isLabelled && (isSubject || isStated || look === 'random')) {
      const found = judge(word, followsUser ? 'password' : role, tie);
      if (found) yield found;
      if (found && tie !== 'near') return;
    }
    if (++count >= most) return;
    if (endsSentence(word) && !PRONOUN_NEXT.test(text.slice(word.next, word.next + 14))) return;
    // The same name again reads on by itself.
    if (word.text === text.slice(name.start, name.end)) return;

    const lower = (word.text || word.written).toLowerCase();
    if (count === 1 && !/[:,]/.test(tail) && /^\p{L}+$/u.test(word.written))
      isSubject = leadsOn(lower) || text.startsWith(' / ', word.next);
    namesUser ||= AS.has(lower);
    // "Es lautet seit Montag X."
    const isTime = lower === 'seit' || before === 'seit';
    before = lower;
    if (!COPULAS.has(lower)) isIdentifier = IDENTIFIER.test(lower);
    const isAdverb = COPULAS.has(lead) && /^\p{Ll}{3,}ly$/u.test(lower);
    if (!FILLERS.has(lower) && !isTime && !isAdverb)
      lead = /:\**$/.test(word.written) ? ':' : lower;
  }
}

/** Plain words up to the sentence's end, unless they start as "stored offline" does. */
function phraseAt(text: string, { start }: Word): Word | undefined {
  const written = /^\p{Ll}+(?: \p{Ll}+){3,23}(?=[.,;]|\r?\n|$)/u.exec(
    text.slice(start, start + 2 * REACH_CHARS),
  )?.[0];
  if (!written || written.split(' ').slice(0, 2).some(leadsOn)) return undefined;
  return { text: written, written, start, next: start + written.length, quoted: true };
}

/** A value on a line of its own, after a line that ends with the name or with a colon. */
function valueBelow(text: string, name: number, lineEnd: number): Word | undefined {
  const rest = text.slice(name, lineEnd);
  if (!/^\W*$|^ \p{Ll}.*:\s*$/u.test(rest)) return undefined;
  const gap = /^\s+(?:```\w*\s+)?(?=\S+[ \t\r]*(?:\n|$))/.exec(
    text.slice(lineEnd, lineEnd + REACH_CHARS),
  )?.[0];
  const word = gap && wordAt(text, lineEnd + gap.length, true);
  // The next line of a list of settings is no value.
  return word &&
    standsAlone(word) &&
    !/[:=]$/.test(word.written) &&
    word.text === word.written.replaceAll('`', '')
    ? word
    : undefined;
}

const wordAfter = (text: string, at: number): string | undefined =>
  /^[ -](\p{L}+)/u.exec(text.slice(at, at + 30))?.[1]!.toLowerCase();

/** Whether a word belongs to the sentence's frame, and so qualifies no name and names no value. */
const leadsOn = (word: string): boolean =>
  isFunctionWord(word) ||
  COPULAS.has(word) ||
  FILLERS.has(word) ||
  ENTERS.has(word) ||
  /(?:ed|ly|^ge.+t|^fürs)$/.test(word);

/** Whether the clause speaks of setting something, as "sent to" does not. */
function changes(text: string, name: number, value: number): boolean {
  const around = text.slice(Math.max(0, name - 60), value + 80);
  return /\b(?:(?:re)?set|chang|rotat|updat|default)|setz|änder|stell/i.test(around);
}

/** A value that comes first: "X is the password", or "use X as the key". */
export function* valueAhead(
  text: string,
  since: number,
  name: Span,
  role: Role,
): Generator<Finding> {
  const from = Math.max(since, name.start - REACH_CHARS);
  const line = from + text.slice(from, name.start).lastIndexOf('\n') + 1;
  const before = [...wordsBetween(text.slice(0, name.start), line, name.start)];
  // The first word may be the end of a longer one.
  if (line === from && from > since) before.shift();
  const following = wordAfter(text, name.end);
  // "Keycloak26 is the password manager."
  if (following && !leadsOn(following)) return;
  /** Whether only "the" and what qualifies the name stand between it and the link. */
  let isPredicate = true;

  for (let at = before.length - 2; at >= Math.max(0, before.length - WORDS_BEFORE); at--) {
    const [word, link] = [before[at]!, before[at + 1]!];
    if (endsSentence(link) || endsSentence(word) || word.written.endsWith(':')) return;
    const lower = link.text.toLowerCase();
    const equates = (COPULAS.has(lower) && /\p{L}/u.test(lower)) || AS.has(lower);
    if (!equates) isPredicate &&= ARTICLES.has(lower) || !isFunctionWord(lower);
    if (!(equates || COPULAS.has(lower) || lower === 'for' || lower === 'when')) continue;
    const previous = before[at - 1]?.text.toLowerCase() ?? '';
    if (!standsAlone(word) || LABELS.has(previous)) continue;
    const hasArticle = AS.has(lower) || ARTICLES.has(before[at + 2]?.text.toLowerCase() ?? '');
    const isEntered = role === 'password' && !equates && previous !== 'use' && ENTERS.has(previous);
    const found = judge(
      word,
      role,
      (equates && isPredicate && hasArticle) || isEntered ? 'stated' : 'near',
    );
    if (found) return yield found;
    isPredicate = false;
  }
}
