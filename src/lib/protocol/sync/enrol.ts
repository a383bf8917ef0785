/** Turning sync on. Nothing is kept until the endpoint has accepted the credentials and the secret. */
import { MemoraError, toFailure } from '../../shared/errors';
import type { SyncChange, Target } from '../../shared/sync';
import { adviseOnSetup } from './advice';
import { Cipher } from './cipher';
import type { Network } from './http';
import { parseCode } from './join-code';
import { rotate } from './rotate';
import { S3Shelf } from './s3-shelf';
import { newSecret, parseSecret } from './secret';
import { checkTarget, syncIsOff, tokenFile, type Setup } from './setup';
import type { Shelf } from './shelf';
import { noVault, Vault } from './vault';
import { WorkerShelf } from './worker-shelf';

/** A person waits for a set-up, and none of its requests is held or large. */
const SETUP_MS = 20_000;

export function openShelf(target: Target, network: Network): Shelf {
  return target.kind === 'worker' ? new WorkerShelf(target, network) : new S3Shelf(target, network);
}

/** The set-up after a change. `keep` is called with it before anything is stored under a new secret. */
export async function enrol(
  change: SyncChange,
  present: Setup | null,
  network: Network,
  keep: (setup: Setup | null) => unknown,
): Promise<void> {
  if (change.type === 'off') return void (await keep(null));
  if (change.type === 'rotate') {
    if (!present) throw syncIsOff();
    return rotate(present, openShelf(present.target, network), keep);
  }
  const setup: Setup =
    change.type === 'join'
      ? parseCode(change.code)
      : {
          v: 1,
          target: checkTarget(change.target),
          secret:
            change.type === 'recover'
              ? parseSecret(change.secret)
              : (present?.secret ?? newSecret()),
        };
  if (present?.former && present.secret === setup.secret) setup.former = present.former;
  let isKept = false;
  try {
    await connect(
      change.type,
      setup,
      present !== null,
      { ...network, timeoutMs: SETUP_MS },
      async () => {
        await keep(setup);
        isKept = true;
      },
    );
  } catch (error) {
    throw adviseOnSetup(error, setup.target, { byCode: change.type === 'join', isKept });
  }
  // Until a rotation has finished, the secret that a set-up shows may not be the one in force.
  if (setup.former) await rotate(setup, openShelf(setup.target, network), keep);
}

async function connect(
  way: 'setup' | 'join' | 'recover',
  { target, secret, former }: Setup,
  wasOn: boolean,
  network: Network,
  keep: () => Promise<void>,
): Promise<void> {
  const cipher = await Cipher.from(secret);
  if (way === 'recover' && target.kind === 'worker')
    target.token ||= await recoverToken(openShelf(target, network), cipher);

  const shelf = openShelf(target, network);
  const vault = new Vault(shelf, cipher);
  const stored = await shelf.vector();
  const id = await vault.identify().catch(async (error: unknown) => {
    if (!former || toFailure(error).error !== 'sync_wrong_secret') throw error;
    return new Vault(shelf, await Cipher.from(former)).identify();
  });
  if (id) return keep();
  if (way !== 'setup') throw noVault();
  if (Object.keys(stored).length > 0 && !wasOn) {
    throw new MemoraError(
      'sync_wrong_secret',
      'That address holds what is left of other memories. Empty it, or run this on a device that synced with it.',
    );
  }
  // This also proves that the credentials may write.
  if (target.kind === 'worker')
    await shelf.putFile(tokenFile(cipher), await cipher.seal('token', target.token));
  else await shelf.putFile('probe', new Uint8Array()).then(() => shelf.deleteFile('probe'));
  // Were the secret kept only afterwards, a lost reply would leave a vault that nobody can open.
  await keep();
  await vault.create(stored);
}

async function recoverToken(shelf: Shelf, cipher: Cipher): Promise<string> {
  const sealed = await shelf.getFile(tokenFile(cipher));
  const token = sealed && (await cipher.open<string>('token', sealed));
  if (token) return token;
  throw new MemoraError(
    'sync_wrong_secret',
    'That Worker holds nothing for this recovery secret. Check both. Nothing was changed.',
  );
}
