import type { Failure } from '../../shared/errors';
import type { ModelStatus } from '../../model/ports';
import type { SyncStatus } from '../../shared/sync';
import type { HubStatus } from '../../protocol/messages';

/** What the engine worker reports about itself. */
export interface WorkerState {
  /** `syncing` until it has caught up with the journal; `serving` when agents' calls come here. */
  role: 'alone' | 'syncing' | 'standby' | 'serving';
  /** False until this browser has once caught up. Until then its store would only look empty. */
  filled: boolean;
  /** How many percent of the rebuild after an upgrade are done. Calls wait until it is null. */
  rebuilding: number | null;
  /** Grows whenever the memories may have changed. */
  generation: number;
  models: ModelStatus[];
  /** The id of the chosen embedder. */
  embedder: string;
  /** A device without a bridge: it has no hub, and never looks for one. */
  standalone: boolean;
  /** Memories still to embed or judge. */
  pending: number;
  /** Edits made here that the journal does not have yet. */
  unsent: number;
  hub: HubStatus | null;
  /** Null while sync is off. */
  sync: SyncStatus | null;
  /** Why the hub turned this replica away. It still works by itself. */
  rejection: Failure | null;
}

/** What every tab knows about the engine, whichever tab runs it. */
export interface EngineState extends WorkerState {
  phase: 'starting' | 'unpaired' | 'ready' | 'failed';
  /** Why the phase is `failed` or `unpaired`. */
  failure: Failure | null;
  /** `refused`: the hub does not know this browser. `foreign`: something else has the port. */
  link: 'connecting' | 'connected' | 'down' | 'refused' | 'foreign';
}

export const INITIAL_STATE: EngineState = {
  phase: 'starting',
  failure: null,
  link: 'connecting',
  role: 'alone',
  filled: false,
  rebuilding: null,
  generation: 0,
  models: [],
  embedder: '',
  standalone: false,
  pending: 0,
  unsent: 0,
  hub: null,
  sync: null,
  rejection: null,
};
