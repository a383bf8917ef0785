/** Sync's set-up and last status in the home. They are apart from the settings, which are printed. */
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { MemoraError, toFailure } from '../../src/lib/shared/errors';
import type { SyncStatus } from '../../src/lib/shared/sync';
import { parseObject } from '../../src/lib/protocol/handshake';
import { initialStatus, type Setup } from '../../src/lib/protocol/sync/setup';
import { readIfThere, readState, replaceFile } from '../files';

const setupFile = (home: string): string => join(home, 'sync.json');
const statusFile = (home: string): string => join(home, 'sync-status.json');

export function readSetup(home: string): Setup | null {
  const text = readIfThere(setupFile(home));
  if (text === undefined) return null;
  const setup = parseObject(text) as Setup | undefined;
  if (setup?.v === 1 && typeof setup.secret === 'string' && setup.target?.url) return setup;
  throw new MemoraError(
    'sync_unreadable',
    `${setupFile(home)} is damaged, or from a newer version of Memora. Update Memora, or join again with \`memora sync join CODE\`.`,
  );
}

export function writeSetup(home: string, setup: Setup | null): void {
  if (setup) replaceFile(setupFile(home), JSON.stringify(setup, null, 2));
  else rmSync(setupFile(home), { force: true });
  rmSync(statusFile(home), { force: true });
}

/** Null while sync is off. */
export function readSyncStatus(home: string): SyncStatus | null {
  try {
    const setup = readSetup(home);
    return setup && { ...initialStatus(setup), ...readState<SyncStatus>(statusFile(home)) };
  } catch (error) {
    const problem = toFailure(error);
    return { kind: 'worker', url: '', state: 'failed', lastSync: null, unsent: 0, problem };
  }
}

export function writeSyncStatus(home: string, status: SyncStatus): void {
  replaceFile(statusFile(home), JSON.stringify(status));
}

export function describeSync(status: SyncStatus | null): string {
  if (!status) return 'off';
  const { url, state, lastSync, unsent, problem } = status;
  const facts = [
    url,
    state === 'syncing' && 'syncing',
    lastSync ? `last synced ${new Date(lastSync).toLocaleString()}` : 'not synced yet',
    unsent > 0 && `${unsent} to send`,
  ];
  return facts.filter(Boolean).join(', ') + (problem ? `. Failing: ${problem.message}` : '');
}
