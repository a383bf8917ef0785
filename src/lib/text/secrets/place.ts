/** What stands around a value. Each reading is bounded. */
import type { Span } from '../spans';
import { HINT, IDENTIFIER, roleOf, wordsOf, type Role } from './names';
import { leadsOn } from './prose';

/** A word that says what the text is about. `other` is a name such as "public key". */
interface Cue {
  role: Role | 'topic' | 'other';
  end: number;
}

const BEFORE_CHARS = 200;
const BEFORE_LINES = 4;
const AFTER_CHARS = 60;
/** Enough for the few words next to a value. */
const CLOSE_CHARS = 60;

/** What is done with secrets, and what they open. */
const TOPIC =
  /^(?:sign(?:s|ed|er|ing)?|sig|verify|jwt|hmac|\w{0,2}crypt\w*|cipher\w*|aes|fernet|o?auth(?:enti|oriz|oris)\w*|oauth|bearer|api|cookie|session|snmp\w*|community|un(?:lock|seal)\w*|opens?|protected|vault|netrc|ssh|wi|wifi|wlan|wpa|vpn|connect(?:ion)?|log(?:ged)?|(?:ver|ent)schlüssel\w+|signier\w+|geschützt|\w*logg\w+|anmeld\w+)$/;
/** "admin / X", `('root', 'X')`, `ada@example.com:X` or "in as ada with X". */
const ACCOUNT =
  /(?:\b(?:root|admin|sa)|@[a-z\d-]+\.[a-z]+)(?: \/ ["'`]?|:|["'], ?["'])$|\b(?:in|on|connect) as \S+ (?:with|using) ["'`]?$/i;

export class Place {
  /** What the nearest name announces: the one before the value, or else the one after it. */
  readonly role: Role | undefined;
  /** Whether there is a name, or a word of the topic. */
  readonly isOnTopic: boolean;

  readonly #before: string;
  readonly #close: string;
  readonly #after: string;
  /** Empty if the cue comes after the value. */
  readonly #sinceCue: string;

  constructor(text: string, { start, end }: Span) {
    const lines = text.slice(Math.max(0, start - BEFORE_CHARS), start).split('\n');
    this.#before = lines.slice(-1 - BEFORE_LINES).join('\n');
    this.#close = this.#before.slice(-CLOSE_CHARS);
    this.#after = text.slice(end, end + AFTER_CHARS).split(/\n|\. /)[0]!;
    const earlier = cuesIn(this.#before).reverse();
    const cues = [...earlier, ...cuesIn(this.#after)];
    const cue = cues.find(({ role }) => role !== 'topic') ?? cues[0];
    this.role = cue?.role === 'topic' || cue?.role === 'other' ? undefined : cue?.role;
    this.isOnTopic = cue !== undefined && cue.role !== 'other';
    this.#sinceCue = cue && earlier.includes(cue) ? this.#before.slice(cue.end) : '';
  }

  get sharesLine(): boolean {
    return !this.#sinceCue.includes('\n');
  }

  get #address(): string | undefined {
    return /:\/\/\S*$|(?<=https?):$/.exec(this.#before)?.[0];
  }

  /** In an address, and not as a parameter, which has a name. */
  get isInPath(): boolean {
    return this.#address !== undefined && !/[?&]\w+=$/.test(this.#close);
  }

  get isWebhook(): boolean {
    return /hooks?\b|\/bot\d/.test(this.#address ?? '');
  }

  get isBeforeHost(): boolean {
    return this.#address === '://' && this.#after.startsWith('@');
  }

  /** "The key's id is X", `sha256: X` or `getById('X')`. Not so an earlier argument, or a cookie's `sid`. */
  get isNamedOtherwise(): boolean {
    if (/, ?["'`]$|cookie: \S+$/i.test(this.#close)) return false;
    // A line of a certificate, or a part of a password's hash.
    if (/(?:-----|[A-Za-z\d+/]{48})\r?\n *$/.test(this.#close)) return true;
    if (/\$(?:2[aby]|argon2\w+)\$\S*$/.test(this.#before)) return true;
    const words = wordsOf(this.#close).map((word) => word.toLowerCase());
    const word = words.slice(-4).findLast((one) => !leadsOn(one)) ?? '';
    return IDENTIFIER.test(word) || /^(?:user(?:name)?|benutzer(?:name)?)$/.test(word);
  }

  get followsAccount(): boolean {
    return ACCOUNT.test(this.#close) || (/\w:$/.test(this.#close) && this.#after.startsWith('@'));
  }

  get followsNoun(): boolean {
    const [, word] = /(?<![\p{L}-])(\p{L}+) ["'`]?$/u.exec(this.#close) ?? [];
    return word !== undefined && !leadsOn(word.toLowerCase()) && cuesIn(word).length === 0;
  }

  /** The text is about secrets, and the value belongs to no other word. */
  get isFreeOnTopic(): boolean {
    const [, name] = /(?<![\w-])([\w-]+)["']? ?[:=] ?["'`]?$/.exec(this.#close) ?? [];
    return this.isOnTopic && !this.followsNoun && (!name || cuesIn(name).length > 0);
  }

  /** Or a default, or what is piped into a program. */
  get isArgument(): boolean {
    return /(?:[(,]|\?\?|\|\||\bor) ?b?["'`]$/.test(this.#close) || /^["'] \|/.test(this.#after);
  }

  get isGivenToClient(): boolean {
    return /\bnew [A-Z]\w*(?<!Id|ID)\((?:["'][^"']*["'], ?)?["']$/.test(this.#close);
  }

  get isStated(): boolean {
    return /(?::| is| was| ist| war| lautet) ["'`]?$/.test(this.#close);
  }

  get isEntered(): boolean {
    // A line that starts with `type` declares one.
    if (/^type $/m.test(this.#close)) return false;
    return /\b(?:type|enter|paste|gib|nimm|now on use) ["'`]?$/i.test(this.#close);
  }

  /** On the line after one that asks for the secret, or announces it. */
  get isAnswer(): boolean {
    const [, sign] = /^[^\n.]*([?:])\s*\n.*$/.exec(this.#sinceCue) ?? [];
    return sign === '?' || (sign === ':' && this.isAlone);
  }

  /** But for the name of whoever answers. */
  get isAlone(): boolean {
    const isFirst = /\?\s*\n(?:.*[:>] )?\W*$|\n\W*$/.test(this.#close);
    return isFirst && !/[\p{L}\d]/u.test(this.#after);
  }
}

function cuesIn(text: string): Cue[] {
  const cues: Cue[] = [];
  let previous = '';
  // Base64 holds short words by chance.
  const worded = text.replace(/[A-Za-z\d+/]{20,}/g, (run) =>
    /\d.*\d/.test(run) ? ' '.repeat(run.length) : run,
  );
  for (const { 0: word, index } of worded.matchAll(/\p{Lu}?\p{Ll}+|\p{Lu}+(?!\p{Ll})/gu)) {
    const role = cueOf(previous, word);
    if (role) cues.push({ role, end: index + word.length });
    previous = word;
  }
  return cues;
}

function cueOf(previous: string, word: string): Cue['role'] | undefined {
  const lower = word.toLowerCase();
  if (!HINT.test(word)) return TOPIC.test(lower) ? 'topic' : undefined;
  const name = word.replace(/(?<=key|token|secret)s$/i, '');
  const role = roleOf(`${previous} ${name}`);
  if (!role && roleOf(name)) return 'other';
  // By itself, "pass" is mostly a verb.
  return lower === 'pass' || (!role && TOPIC.test(lower)) ? 'topic' : role;
}
