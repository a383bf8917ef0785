/** The names that announce a secret, and how much of one a value must look to be taken for it. */
import type { Finding } from './finding';
import { isFunctionWord, lookOf } from './look';
import { spanOf, type Word } from './words';

export type Role = 'password' | 'login' | 'secret' | 'token' | 'key';

/** How firmly the text ties a value to a name. */
export type Tie =
  /** `password: X`, `--password X`, or a table's cell. */
  | 'assigned'
  /** "The password of the box is X." */
  | 'stated'
  /** They only share a sentence. */
  | 'near';

export const KINDS: Record<Role, string> = {
  password: 'Password in plaintext',
  login: 'Password in plaintext',
  secret: 'Secret in plaintext',
  key: 'Secret in plaintext',
  token: 'Access token',
};

/** By a name's last word. Long ones may end a compound, as in `PGPASSWORD` or `Datenbankpasswort`. */
const ROLES: [Role, RegExp][] = [
  ['password', /(?:pass(?:word|wort|wörter|wd|phrase|code)|kennwort|geheimzahl|mnemonic)s?$/],
  [
    'password',
    /^(?:pwd?|psk|(?:db|pg|ssh|require|root|admin|bind)?(?:pass|pw)|masterauth)$|(?:store|key)pass$/,
  ],
  ['login', /^(?:logins?|credentials?|creds|auth|zugang|zugangsdaten|anmeldedaten)$/],
  ['secret', /(?:secret|geheimnis)$|^pepper$/],
  ['token', /token$|^(?:j?sessionid|phpsessid)$/],
  ['key', /^(?:api|access|secret|auth|private|license|app|master)?key$|schlüssel$/],
];

/** Before "key", "token" or "pass", these make it something that is not kept secret. */
const HARMLESS = new Set(
  `public pub publishable site host gpg pgp cache primary foreign partition sort shard row object s3
  lookup index idempotency dedupe routing translation issue project design page next continuation
  proxy fastcgi uwsgi grpc render first second kee last tests öffentliche öffentlicher öffentlichen`.split(
    /\s+/,
  ),
);

/** A code, a seed or a phrase is a password if it opens something, or brings access back. */
const OPENING =
  /(?:recovery|backup|unlock|access|door|gate|alarm|lock|safe|security|activation|pairing|pin|otp|[2m]fa|authenticator|wallet|seed|secret|wiederherstellungs|entsperr|sperr|zugangs|zugriffs|tür|tresor|sicherheits|freischalt|aktivierungs|notfall)(?:codes?|seed|phrase|words)$|(?:wi?fi|wlan|wpa\d?)(?:key|schlüssel)$/;

/** Spares most words a closer look. */
export const HINT =
  /pass|pw|psk|PIN|PUK|\bPAT\b|code|seed|phrase|words|mnemonic|sess|kennw|zugang|geheim|anmeld|log|sign|cred|auth|secret|pepper|token|key|schlüssel|identified/i;

/** What one of these names is no secret, however random it looks. */
export const IDENTIFIER =
  /^(?:[gu]?u?ids?|[sk]id|hash(?:es)?|sha\d*|md5|base64|checksum|prüfsumme|digest|integrity|\w+print|etag|commit|nonce|serial|number|\w*nummer|rsa|ed25519|nistp\d+|signature|cursor|version)$/;

const TOKEN_CHARS = 16;
const COMMIT_CHARS = 40;

export function wordsOf(name: string): string[] {
  return name.match(/\p{Lu}?\p{Ll}+\d*|\p{Lu}+(?!\p{Ll})\d*/gu) ?? [];
}

/** What a name such as `DB_PASSWORD`, `clientSecret` or "the API key" announces. */
export function roleOf(name: string): Role | undefined {
  const words = wordsOf(name);
  const last = words.at(-1) ?? '';
  if (last === 'PIN' || last === 'PUK') return 'password';
  if (last === 'PAT') return 'token';
  if (OPENING.test(words.slice(-2).join('').toLowerCase())) return 'password';
  const word = last.toLowerCase().replace(/\d+$/, '');
  const role = ROLES.find(([, pattern]) => pattern.test(word))?.[0];
  const isVague = role === 'key' || role === 'token' || word === 'pass';
  // Kubernetes refers to a secret by these.
  if (role === 'secret' && /^(?:existing|pull)$/i.test(words.at(-2) ?? '')) return undefined;
  return isVague && HARMLESS.has(words.at(-2)?.toLowerCase() ?? '') ? undefined : role;
}

/** In a variable such as `SECRET_KEY_BASE` or `API_KEY_PROD`, a qualifier may follow the name. */
export function roleOfVariable(name: string): Role | undefined {
  const own = roleOf(name);
  if (own) return own;
  const words = wordsOf(name);
  const qualifier = words.pop()?.toLowerCase() ?? '';
  if (/^(?:id|hash|sha\d*|digest|name|ref|file|path|url|fingerprint|version)$/.test(qualifier))
    return undefined;
  // The qualifier may as well make it a setting, so only what looks like a key counts.
  return !isFunctionWord(qualifier) && roleOf(words.join(' ')) ? 'key' : undefined;
}

/** The looser the tie and the vaguer the name, the more the value itself must tell. */
export function isSecret(value: string, role: Role, tie: Tie): boolean {
  const isChosen = role === 'password' || (role === 'secret' && tie !== 'near');
  const isLong = value.length >= TOKEN_CHARS;
  switch (lookOf(value)) {
    case 'none':
      return false;
    case 'digits':
      return tie !== 'near' && (role === 'password' || (isLong && role !== 'login'));
    case 'simple':
      return tie !== 'near' && isChosen && (role === 'password' || !/[-_\s]/.test(value));
    case 'dressed':
      return tie === 'near'
        ? role === 'password' || role === 'login'
        : isChosen || role === 'login';
    case 'hex':
      if (tie === 'near') return value.length >= 32 && value.length !== COMMIT_CHARS;
      return isLong || isChosen;
    case 'random':
      if (role === 'key' || role === 'token') return isLong && (tie !== 'near' || /\d/.test(value));
      return tie !== 'near' || (value.length >= 8 && /[^\p{L}-]/u.test(value));
  }
}

/** The secret in a word, if it is one. */
export function judge(word: Word, role: Role, tie: Tie): Finding | undefined {
  // In `ada:X` or `ada/X`, the user's name stays.
  const first = role === 'login' && /^[a-z][\w.@-]{0,60}[:/](?!\/)/i.exec(word.text)?.[0];
  // Base64 has slashes too.
  const user =
    !word.text.endsWith('=') && first && lookOf(first.slice(0, -1)) !== 'random' && first;
  const value = user
    ? { text: word.text.slice(user.length), start: word.start + user.length }
    : word;
  const isPair = user && tie !== 'near' && !/^\d+$/.test(value.text);
  return isSecret(value.text, isPair ? 'password' : role, tie)
    ? { kind: KINDS[role], ...spanOf(value) }
    : undefined;
}
