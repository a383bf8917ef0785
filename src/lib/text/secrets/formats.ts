/** Secrets that their format gives away, where secretlint has no rule or wants a flawless specimen. */
import type { Finding } from './finding';
import { lookOf } from './look';

interface Format {
  kind: string;
  /** The secret is the group named `secret`, which ends the match, or else the whole match. */
  pattern: RegExp;
  confirm?: (secret: string, whole: string) => boolean;
}

const isValue = (secret: string): boolean => lookOf(secret) !== 'none';
const isRandom = (secret: string): boolean => ['random', 'hex'].includes(lookOf(secret));

/** Only a password can stand there, so a word counts too, unless it stands in for one or repeats the user. */
const isChosenWord = (word: string, login: string): boolean =>
  /^\p{L}\p{Ll}{5,}$/u.test(word) &&
  !/pass|secret|token|xxx/i.test(word) &&
  !login.includes(`/${word}:`);

const FORMATS: Format[] = [
  {
    kind: 'Private key',
    // A block that was cut short ends where its base64 does.
    pattern:
      /-----BEGIN [A-Z ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----(?:(?:[^-]|-(?!----)){0,20000}-----END [A-Z ]{0,50}-----|(?:(?:\s|\\n){1,20}[A-Za-z0-9+/=]{16,})*)/g,
    confirm: (block) => /[A-Za-z0-9+/]{16}/.test(block),
  },
  { kind: 'Anthropic API key', pattern: /(?<![A-Za-z0-9])sk-ant-[\w-]{16,}/g, confirm: isRandom },
  { kind: 'OpenAI API key', pattern: /(?<![A-Za-z0-9])sk-[\w-]{20,}/g, confirm: isRandom },
  {
    kind: 'Stripe key',
    pattern: /(?<![A-Za-z0-9])(?:[sr]k_live|[sr]k_test|whsec)_[A-Za-z0-9]{16,}/g,
    confirm: isRandom,
  },
  { kind: 'Google API key', pattern: /AIza[\w-]{35}/g },
  {
    // Of any length: a token that lost a character in pasting is still a leak.
    kind: 'Access token',
    pattern:
      /(?<![A-Za-z0-9])(?:(?:gh[opusr]|github_pat|hf|npm)_|glpat-|tskey-|do[opr]_v1_|xox[a-z]-|xapp-|pypi-AgE|SG\.[\w-]{22}\.)[\w-]{16,}/g,
    confirm: isRandom,
  },
  { kind: 'JSON Web Token', pattern: /(?<![\w-])eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]{8,}/g },
  {
    kind: 'Bearer token',
    pattern: /\bBearer (?<secret>[\w.~+/-]{11,}[\w~+/=-]=*)/gi,
    confirm: isValue,
  },
  {
    kind: 'Basic credentials',
    pattern: /Authorization["']?: ?["']?Basic (?<secret>[A-Za-z0-9+/]{8,}=*)/gi,
    confirm: isValue,
  },
  {
    kind: 'Password in a URL',
    pattern: /:\/\/[^\s:/@]{0,100}:(?!\d+[/?#])(?<secret>(?:(?!:\/\/)\S){1,200})(?=@[\w[])/g,
    confirm: (secret, whole) => isValue(secret) || isChosenWord(secret, whole),
  },
  {
    kind: 'Credit card number',
    pattern: /(?<![\w.-])[2-6]\d{3}([ -]?)\d{4}\1\d{4}\1\d{4}(?![\w-])/g,
    confirm: passesLuhn,
  },
];

export function* findFormats(text: string): Generator<Finding> {
  for (const { kind, pattern, confirm } of FORMATS) {
    for (const match of text.matchAll(pattern)) {
      const secret = match.groups?.secret ?? match[0];
      const end = match.index + match[0].length;
      if (confirm?.(secret, match[0]) ?? true) yield { kind, start: end - secret.length, end };
    }
  }
}

/** Sixteen digits are as often an id or a timestamp. */
function passesLuhn(number: string): boolean {
  const sum = [...number.replace(/\D/g, '')].reduce((total, char, index) => {
    const digit = Number(char) * (index % 2 === 0 ? 2 : 1);
    return total + (digit > 9 ? digit - 9 : digit);
  }, 0);
  return sum % 10 === 0;
}
