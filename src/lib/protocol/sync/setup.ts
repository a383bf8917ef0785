/** What a device needs in order to sync, and the join code that carries it to another. */
import { toBase64url } from '@exodus/bytes/base64.js';
import { invalid, MemoraError } from '../../shared/errors';
import type { Invitation, SyncStatus, Target } from '../../shared/sync';
import { digest } from '../../shared/digest';

export interface Setup {
  v: 1;
  target: Target;
  secret: string;
  /** The secret before, until its rotation has finished. */
  former?: string;
}

/** The Worker's token, sealed, under a name that only the secret gives. Anyone may ask for it. */
export const tokenFile = ({ locator }: { locator: string }): string => `keys/${locator}`;

/** An empty file which says that a machine has turned sync off. */
export const offFile = (machine: string): string => `off/${digest(machine)}`;

const JOIN_PATH = '/join';
export const DEFAULT_REGION = 'us-east-1';
const REGION_IN_HOST =
  /(?:^|\.)s3(?:-fips)?[.-](?:dualstack\.)?([a-z]{2,4}(?:-[a-z]+)+-\d+)\.([^.]+\.[a-z.]+)$/;
export const CODE_PREFIX = 'memora1_';
/** The number is the code's format. */
export const ANY_CODE = /memora\d+_/;

export function isLoopback({ hostname }: URL): boolean {
  return /^(localhost|127(\.\d+){3}|\[::1\])$/.test(hostname);
}

/** The target with its address in one form. Throws if it is not one that may be used. */
export function checkTarget(target: Target): Target {
  const given = target.url.trim();
  const url = URL.canParse(given) ? new URL(given) : undefined;
  if (!url || !/^https?:$/.test(url.protocol))
    throw invalid('url', 'the address must start with https://.');
  if (url.protocol === 'http:' && !isLoopback(url))
    throw invalid(
      'url',
      'the address must start with https://. Plain http is allowed on loopback only.',
    );
  if (url.username || url.password || url.search || url.hash)
    throw invalid('url', 'the address must hold no user name, password, query or fragment.');
  try {
    decodeURIComponent(url.pathname);
  } catch {
    throw invalid('url', 'the address has a % that escapes nothing. Write it as %25.');
  }
  const clean = { ...target, url: url.origin + url.pathname.replace(/\/+$/, '') };
  for (const [name, value] of Object.entries(clean)) {
    // They go into headers, and an error about a header would quote them.
    if (value && !/^[ -~]+$/.test(value.trim()))
      throw invalid(name, 'each credential must be one line of ASCII. Copy it again.');
    Object.assign(clean, { [name]: value?.trim() });
  }
  if (clean.kind !== 's3') return clean;
  if (!(clean.accessKeyId && clean.secretAccessKey))
    throw invalid('credentials', 'a bucket needs an access key id and a secret key.');
  return { ...clean, region: regionOf(url, clean.region) };
}

/** AWS takes no other region than the one in the address. Elsewhere, such a name is a good guess. */
function regionOf({ hostname }: URL, given: string): string {
  const [, named, domain] = REGION_IN_HOST.exec(hostname) ?? [];
  return (domain?.startsWith('amazonaws.') ? named : given || named) ?? DEFAULT_REGION;
}

/** Differs whenever anything in the set-up does. */
export function nameOf(setup: Setup): string {
  return digest(JSON.stringify(setup));
}

export function initialStatus({ target: { kind, url } }: Setup): SyncStatus {
  return { kind, url, state: 'waiting', lastSync: null, unsent: 0 };
}

export function invitationTo({ target, secret }: Setup): Invitation {
  const json = new TextEncoder().encode(JSON.stringify({ ...target, secret }));
  const code = CODE_PREFIX + toBase64url(json);
  // A browser sends the fragment to no server.
  const link = target.kind === 'worker' ? `${target.url}${JOIN_PATH}#${code}` : undefined;
  return { code, secret, link };
}

export function syncIsOff(): MemoraError {
  return new MemoraError(
    'sync_off',
    'Sync is off. Turn it on with `memora sync deploy`, `memora sync setup --worker URL`, `memora sync setup --s3 BUCKET_URL` or `memora sync join CODE`.',
  );
}
