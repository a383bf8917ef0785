import type { SyncStatus } from '../../shared/sync';
import type { EngineState } from '../../runtime/engine/state';
import type { Status } from '../status';

const STATES: Record<SyncStatus['state'], Status> = {
  waiting: { tone: 'busy', text: 'Starting' },
  syncing: { tone: 'busy', text: 'Syncing' },
  synced: { tone: 'good', text: 'Up to date' },
  failed: { tone: 'bad', text: 'Needs attention' },
};

/** These pass by themselves. */
const PASSING: Record<string, Status> = {
  sync_offline: { tone: 'quiet', text: 'Offline' },
  sync_throttled: { tone: 'busy', text: 'Retrying' },
  sync_unavailable: { tone: 'busy', text: 'Retrying' },
  sync_busy: { tone: 'busy', text: 'Retrying' },
};

export function syncStatus({ sync, standalone, hub }: EngineState): Status {
  if (!sync) return { tone: 'quiet', text: standalone || hub ? 'Off' : 'Waits for the hub' };
  return PASSING[sync.problem?.error ?? ''] ?? STATES[sync.state];
}
