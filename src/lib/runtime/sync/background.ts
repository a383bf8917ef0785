import { toFailure, type Failure } from '../../shared/errors';
import type { VersionVector } from '../../shared/batch';
import type { Memora } from '../../api/memora';
import { Mutex } from '../../shared/mutex';
import type { Moved, SyncStatus } from '../../shared/sync';
import type { HasJournal } from '../../features/sync/outward-log';
import { countUnsent, Syncer } from '../../features/sync/syncer';
import { adviseOnRound } from '../../protocol/sync/advice';
import { Cipher } from '../../protocol/sync/cipher';
import type { Shelf } from '../../protocol/sync/shelf';
import { noVault, Vault } from '../../protocol/sync/vault';

export interface BackgroundOptions {
  shelf: Shelf;
  secret: string;
  hasJournal: HasJournal;
  /** The status so far. */
  status: SyncStatus;
  onStatus(status: SyncStatus): void;
}

/** A burst of writes goes up as one pack. */
const GATHER_MS = 250;
/** A steady stream of writes costs at most one upload in this time. */
const SPACING_MS = 1_000;
const FIRST_RETRY_MS = 1_000;
const LAST_RETRY_MS = 300_000;
/** The network may be back at any moment, and asking costs nothing while it is not. */
const LAST_OFFLINE_RETRY_MS = 30_000;
const LONGEST_ASKED_MS = 3_600_000;

/** How long to wait after the nth failure in a row. The jitter keeps devices from trying in step. */
export function backOff(failures: number, failure: Failure, random = Math.random): number {
  const cap = failure.error === 'sync_offline' ? LAST_OFFLINE_RETRY_MS : LAST_RETRY_MS;
  const own = Math.min(cap, FIRST_RETRY_MS * 2 ** (failures - 1)) * (0.75 + random() / 4);
  return Math.max(own, Math.min(LONGEST_ASKED_MS, 1000 * Number(failure.retry_after ?? 0)));
}

/** Keeps one replica in sync until it is stopped: after its writes, and when the cloud has news. */
export class Background {
  readonly #stopped = new AbortController();
  readonly #rounds = new Mutex();
  #status: SyncStatus;
  #syncer: Syncer | undefined;
  #timer: ReturnType<typeof setTimeout> | undefined;
  #failures = 0;
  #watching = false;
  #lastStart = -Infinity;

  constructor(
    private readonly memora: Memora,
    private readonly options: BackgroundOptions,
  ) {
    this.#status = options.status;
    this.#after(0);
  }

  /** To be called when this replica may have something to send. */
  poke(): void {
    if (this.#failures > 0 && this.#unsent() !== this.#status.unsent) this.#publish({});
    if (this.#timer !== undefined || this.#unsent() === 0) return;
    this.#after(Math.max(GATHER_MS, this.#lastStart + SPACING_MS - performance.now()));
  }

  /** Runs a round at once, whatever the back-off says. */
  now(repair = false): Promise<Moved> {
    return this.#rounds.run(() => {
      this.#syncer = undefined;
      return this.#round(undefined, repair);
    });
  }

  stop(): void {
    this.#stopped.abort();
    clearTimeout(this.#timer);
  }

  #after(delay: number): void {
    clearTimeout(this.#timer);
    if (this.#stopped.signal.aborted) return;
    this.#timer = setTimeout(() => {
      this.#timer = undefined;
      void this.#quietly();
    }, delay);
  }

  /** The failure is in the status. A round that queued behind a failing one leaves it to the back-off. */
  async #quietly(known?: VersionVector): Promise<void> {
    const failures = this.#failures;
    await this.#rounds
      .run(async () => this.#failures <= failures && this.#round(known))
      .catch(() => undefined);
  }

  async #round(known?: VersionVector, repair = false): Promise<Moved> {
    try {
      if (!known) this.#lastStart = performance.now();
      if (!this.#syncer && this.#failures === 0) this.#publish({ state: 'syncing' });
      const syncer = (this.#syncer ??= await this.#open());
      const moved = await syncer.round(known);
      // A purge may have come while the snapshot went up.
      if (repair) await syncer.putSnapshot().then(() => syncer.round());
      clearTimeout(this.#timer);
      this.#timer = undefined;
      this.#failures = 0;
      this.#publish({ state: 'synced', lastSync: Date.now(), problem: undefined });
      this.poke();
      void this.#watch();
      return moved;
    } catch (error) {
      throw this.#fail(error);
    }
  }

  async #open(): Promise<Syncer> {
    const { shelf, secret, hasJournal } = this.options;
    const vault = new Vault(shelf, await Cipher.from(secret));
    const id = await vault.identify();
    if (!id) throw noVault();
    const confirm = async (): Promise<void> => {
      if ((await vault.identify()) !== id) throw noVault();
    };
    const { signal } = this.#stopped;
    return new Syncer(this.memora, vault, { vault: id, hasJournal, confirm, signal });
  }

  #unsent(): number {
    return countUnsent(this.memora.store, this.options.hasJournal);
  }

  async #watch(): Promise<void> {
    if (this.#watching) return;
    this.#watching = true;
    try {
      for (let stamp = ''; this.#failures === 0 && !this.#stopped.signal.aborted;) {
        const heads = await this.options.shelf.watch(stamp);
        stamp = heads.stamp;
        if (this.#failures === 0 && !this.#stopped.signal.aborted)
          await this.#quietly(heads.vector);
      }
    } catch (error) {
      if (this.#failures === 0) this.#fail(error);
    } finally {
      this.#watching = false;
    }
  }

  #fail(cause: unknown): unknown {
    const error = adviseOnRound(cause);
    const problem = toFailure(error);
    this.#syncer = undefined;
    this.#publish({ state: 'failed', problem });
    this.#after(backOff(++this.#failures, problem));
    return error;
  }

  #publish(change: Partial<SyncStatus>): void {
    if (this.#stopped.signal.aborted) return;
    const unsent = this.#unsent();
    this.options.onStatus((this.#status = { ...this.#status, ...change, unsent }));
  }
}
