import { MemoraError } from '../../shared/errors';
import type { SyncChange, SyncControl } from '../../shared/sync';

export async function changeSync(sync: SyncControl, change: SyncChange): Promise<void> {
  // A rotation rewrites the cloud's copy in place, so this device must first hold all of it.
  if (change.type === 'rotate') {
    await sync.now(false).catch((error: unknown) => {
      // One that was cut off may have left the old secret in force.
      if (!(error instanceof MemoraError) || error.code !== 'sync_wrong_secret') throw error;
    });
  }
  await sync.change(change);
}
