/** The recovery secret: 160 random bits and a check, in letters that cannot be mistaken for each other. */
import { MemoraError } from '../../shared/errors';
import { digest } from '../../shared/digest';
import { ANY_CODE } from './setup';

/** Crockford's base 32. */
const ALPHABET = '0123456789ABCDEFGHJKMNPQRSTVWXYZ';
const RANDOM_CHARS = 32;
const CHECK_CHARS = 4;

function withCheck(random: string): string {
  const check = digest(random).slice(0, CHECK_CHARS).toUpperCase();
  return (random + check).match(/.{6}/g)!.join('-');
}

export function newSecret(): string {
  const bytes = crypto.getRandomValues(new Uint8Array(RANDOM_CHARS));
  return withCheck(Array.from(bytes, (byte) => ALPHABET[byte % ALPHABET.length]).join(''));
}

/** The secret in its one written form, however it was typed. */
export function parseSecret(typed: string): string {
  const secret = asSecret(typed);
  if (secret) return secret;
  if (ANY_CODE.test(typed)) {
    throw new MemoraError(
      'invalid_input',
      'That is a join code, which names its endpoint itself. Give it without --worker or --s3.',
    );
  }
  throw new MemoraError(
    'sync_wrong_secret',
    'That recovery secret has a typing mistake. It is six groups of six letters and digits, and `memora sync secret` shows it on a device that syncs.',
  );
}

export function asSecret(typed: string): string | undefined {
  const chars = typed
    .toUpperCase()
    .replace(/[\s\p{Pd}]/gu, '')
    .replace(/O/g, '0')
    .replace(/[IL]/g, '1');
  const secret =
    chars.length === RANDOM_CHARS + CHECK_CHARS && withCheck(chars.slice(0, RANDOM_CHARS));
  return secret && secret.replaceAll('-', '') === chars ? secret : undefined;
}
