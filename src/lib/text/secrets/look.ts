/** What a value looks like, whatever stands around it. */
import { deu, eng } from 'stopword';
import { MARK } from './finding';

export type Look =
  /** A word, a name made of words, a path, an address, a reference or a placeholder. */
  | 'none'
  /** `482913` */
  | 'digits'
  /** `hunter22` or `correct-horse-battery-staple`. A host or a user can look the same. */
  | 'simple'
  /** `Summer2024!`: words dressed up as people dress up passwords. */
  | 'dressed'
  /** Hex digits or a UUID. A hash or an id looks the same. */
  | 'hex'
  /** `Tr0ub4dor&3x` or `q8ZkT2vLm9`. */
  | 'random';

const LEAST_CHARS = 6;
/** The start of a value tells enough, and bounds the work. */
const READ_CHARS = 200;

const FUNCTION_WORDS = new Set([
  ...eng,
  ...deu,
  ...`no not its via per without when whenever once until unless so again instead everywhere anyway
  will needs beim vom ins sobald falls`.split(/\s+/),
]);
export const isFunctionWord = (word: string): boolean => FUNCTION_WORDS.has(word.toLowerCase());

/** `${X}`, `$(cmd)`, `{{x}}`, `<x>`, `%X%`, `%s`, `[x]`, or an ellipsis or a run that masks the value. */
const PLACEHOLDER =
  /^(?:[$#%]\{|[$%]\(|\{\{|<%)|^(?:<.*>|\{.*\}|\[.*\]|%\w+%?)$|\.{3}|…|[x*•#]{4}/i;
const ADDRESS =
  /^(?:[a-z][\w+.:-]{0,30}:\/\/|arn:|urn:)|\][([]|^[\w.+-]+@[a-z\d-]+(?:\.[a-z\d-]+)*\.[a-z]{2,}(?::\S*)?$/i;
/** Its first folder, or its ending, tells a path from base64. */
const PATH = /^(?:(?:~|\.{1,2}|\$\w+)\/|\/[a-z._-]{2,}\/|[A-Z]:\\)|\/[\w.-]*\.[a-z]{2,5}$/;
/** A name that is called, indexed or typed, as in `getenv("X")` or `Option<String>`. */
const CODE = /^([A-Za-z_$][\w$.:?!>-]*)[([<]/;
/** A date, a version, a measure such as `256-bit`, or a ticket. */
const NUMBERED =
  /^v?\d[\d.,:/TZ+-]*$|^\d{1,4}[-+]?\p{L}\p{Ll}*(?:-\p{Ll}+)*$|^[A-Z]{2,10}-\d+$|^#\d\P{L}*$/u;
/** A pod, a security advisory, a package with its version, or a revision in git. */
const CATALOGUED =
  /^[a-z][a-z-]*-[a-z\d]{8,10}-[a-z\d]{5}$|^GHSA-|^@?[a-z][\w/.-]*@[~^]?\d+\.\d|^[\da-f]{7,40}(?:[~^]\d?|\.\.[\da-f]{7,40})$/;
/** Algorithms and protocols, which are named beside passwords all the time. */
const TECHNICAL =
  /^(?:(?:sha|md|aes|rsa|base|utf|oauth|auth|argon|pbkdf|pkcs|blake|chacha|hs|rs|es|tls|ssl|ntlm|rfc|fido|socks|ipv|u?int|float)v?\d{1,5}[a-z]{0,4}|ed25519|x509|sha|aes|hmac|scram|[bs]crypt)$/i;
/** The same inside a name, as in `writeUInt16LE`. */
const TECHNICAL_PART =
  /(?:U?Int|Float|Argon|Base|Utf|Sha|Pbkdf|OAuth)\d{1,3}(?:id|[LB]E)?(?![a-z\d])/g;
/** A value that speaks of secrets names one or stands in for one. */
const ABOUT_SECRETS =
  /^(?:pass(?:word|wort|phrase)?s?|secrets?|credentials?|creds|tokens?|keys?|vault|example|your|my)$/i;

const SEPARATORS = /[-_./\\:\s|,'’]+/;
const PIECES = /\p{Lu}?\p{Ll}+|\p{Lu}+(?!\p{Ll})|\d+/gu;

export function lookOf(whole: string): Look {
  const value = whole.slice(0, READ_CHARS);
  if (/^\d{4,}$/.test(value)) return 'digits';
  if (value.length < LEAST_CHARS || value.includes(MARK.slice(1, -1))) return 'none';
  // Scripts without spaces or case leave nothing to go by.
  if (/\p{Lo}/u.test(value) || !/\p{L}|\d/u.test(value)) return 'none';
  // A licence or recovery key. A card number is told by its checksum.
  if (/^(?=.*\d)(?![\d-]{14,19}$|[A-Z]+(?:-\d+)+$)[A-Z\d]{4,6}(?:-[A-Z\d]{4,6}){2,}$/.test(value))
    return 'random';
  if ([PLACEHOLDER, ADDRESS, PATH, NUMBERED, CATALOGUED].some((shape) => shape.test(value)))
    return 'none';
  if (/^(?=.*\d)(?:0x)?[\da-f]+$|^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/i.test(value))
    return 'hex';
  const called = CODE.exec(value)?.[1];
  if (called && called.split(/[^\p{L}\d]+/u).every(isMadeOfWords)) return 'none';

  // A sigil marks a variable, a package or a flag, and the rest marks an exclamation or a type.
  const name = value.replace(/^[$@!&*+~^-]{1,2}(?=[\p{L}_])|(?<=\p{L})[!?*]$/gu, '');
  const segments = name.split(SEPARATORS).filter(Boolean);
  const runs = name.split(/[^\p{L}\d]+/u).filter(Boolean);
  const jumbled = runs.filter(
    (run) => run.length > 3 && /\d\p{L}/u.test(run) && !TECHNICAL.test(run),
  );
  if (jumbled.length > 1 || !runs.every(isMadeOfWords)) {
    if (/\s/.test(value)) return runs.length > 4 ? 'none' : 'simple';
    // A few letters that are hard to say are more often a name, such as `SQLite`, or a German noun.
    const isOdd = (run: string): boolean =>
      run.length >= 11 && !/^\p{Lu}\p{Ll}+$/u.test(run) && !isMadeOfWords(run);
    if (/[^\p{L}_.-]/u.test(name) || runs.some(isOdd)) return 'random';
  }
  if (segments.some((segment) => TECHNICAL.test(segment))) return 'none';

  const hasDigit = /\d/.test(name);
  const hasCapital = /\p{Lu}\p{Ll}/u.test(name);
  if (/\s/.test(value)) return isPassphrase(segments, 3) ? 'simple' : 'none';
  if (/[!@#$%^&*+=?~"]/.test(hasDigit && !/^\$[\w:]+$/.test(value) ? value : name))
    return hasDigit || hasCapital ? 'dressed' : 'simple';
  if (segments.length === 1) {
    if (value.startsWith('$')) return 'none';
    // Letters that nobody could say, or more of them than a word has.
    if (!hasDigit)
      return /^[a-z]{8,}$/i.test(name) && (!isMadeOfWords(name) || /^[a-z]{22,}$/.test(name))
        ? 'simple'
        : 'none';
    return hasCapital && /\d\d/.test(name) ? 'dressed' : 'simple';
  }
  if (/[/\\:]/.test(name) || segments.some((word) => ABOUT_SECRETS.test(word))) return 'none';
  if (hasCapital && hasDigit) return /\d\d/.test(name) ? 'dressed' : 'simple';
  if (name.includes('.') || !/\p{Ll}/u.test(name)) return 'none';
  return /\d\d/.test(name) || isPassphrase(segments, 4) ? 'simple' : 'none';
}

/** `q8ZkT2vLm9xW`: the case and the digits change as often as only a generator changes them. */
export function isGenerated(whole: string): boolean {
  const value = whole.slice(0, READ_CHARS);
  const share = (letters: RegExp): number => (value.match(letters)?.length ?? 0) / value.length;
  const inWords = (value.match(/[A-Z]?[a-z]{4,}/g) ?? []).filter(isPronounceable).join('').length;
  return (
    Math.min(share(/[A-Z]/g), share(/[a-z]/g)) >= 0.12 &&
    share(PIECES) >= 0.33 &&
    inWords < 0.4 * value.length &&
    lookOf(value) === 'random'
  );
}

/** `Tr0ub4dor` or `Summer2024!`: no product or host is spelled like that. */
export function isMangled(value: string): boolean {
  if (!/^(?=.*\d)(?=.*[A-Z])(?=.*[a-z].*[a-z])[\w!@#$%^&*+-]{8,24}$/.test(value)) return false;
  // A pointer, or emphasis.
  if (/^\*[A-Za-z\d]+\*?$/.test(value)) return false;
  const look = lookOf(value);
  if (/[!@#$%^&*]/.test(value)) return look === 'dressed' || look === 'random';
  return look === 'random' && /^[^_-]*\d\p{Ll}[^_-]*\d[^_-]*$/u.test(value);
}

/** Words in a row that make no phrase. */
function isPassphrase(words: string[], fewest: number): boolean {
  return (
    words.length >= fewest &&
    (words.length <= 8 || words.length % 12 === 0) &&
    words.every(
      (word) => /^\p{Ll}{3,}\d*$/u.test(word) && !isFunctionWord(word) && !ABOUT_SECRETS.test(word),
    )
  );
}

/** Whether letters and digits read as `word`, `getUserById`, `HTTP` or `backend2` do. */
function isMadeOfWords(written: string): boolean {
  if (written.length <= 4 || /^\d+$/.test(written) || TECHNICAL.test(written)) return true;
  const run = written.replace(TECHNICAL_PART, 'Word');
  const pieces = run.match(PIECES) ?? [];
  const letters = pieces.filter((piece) => !/\d/.test(piece));
  // Digits in the place of letters, or strewn among them.
  if (pieces.length - letters.length > 1 || /\d(?!\p{Lu}\p{Ll}{2})\p{L}/u.test(run)) return false;
  if (letters.length === 1 && letters[0]!.length <= 5) return true;
  const capitals = run.replace(/\P{Lu}/gu, '').length / run.length;
  if (letters.length > 2 && capitals > 0.4) return false;
  const inWords = letters.filter(isPronounceable).join('').length;
  return inWords >= 0.7 * letters.join('').length && letters.length <= 1 + run.length / 3.5;
}

function isPronounceable(piece: string): boolean {
  if (piece.length < 3) return /^(?:[aio][dfnsty]|by|to|db)$/i.test(piece);
  if (!/^[a-zäöüß]+$/i.test(piece) || /^[A-Z]{3,4}$/.test(piece)) return true;
  // Letters that are spoken as one count as one.
  const sounds = piece.toLowerCase().replace(/sch|[cgpst]h|ck|ng|pf|st|tz|([^aeiou])\1/g, 'c');
  return /[aeiouyäöü]/i.test(piece) && !/[^aeiouyäöü]{5}|q[^ul]/.test(sounds);
}
