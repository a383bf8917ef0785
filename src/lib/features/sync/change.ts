import { MemoraError, toFailure } from '../../shared/errors';
import type { SyncChange, SyncControl } from '../../shared/sync';

export async function changeSync(sync: SyncControl, change: SyncChange): Promise<void> {
  // A rotation rewrites the cloud's copy in place, so this device must first hold all of it.
  if (change.type === 'rotate') {
    await sync.now(false).catch((error: unknown) => {
      // One that was cut off may have left the old secret in force.
      const failure = toFailure(error);
      if (failure.error === 'sync_wrong_secret') return;
      const message = `The recovery secret was not replaced. Do that again once this device is in sync. ${failure.message}`;
      throw MemoraError.from({ ...failure, message });
    });
  }
  await sync.change(change);
}
