import { del, get, set } from 'idb-keyval';
import type { Memora } from '../../api/memora';
import type { Invitation, Moved, SyncChange, SyncControl, SyncStatus } from '../../shared/sync';
import { Background } from './background';
import { enrol, openShelf } from '../../protocol/sync/enrol';
import type { Network } from '../../protocol/sync/http';
import { initialStatus, invitationTo, syncIsOff, type Setup } from '../../protocol/sync/setup';

const SETUP_KEY = 'sync';
const STATUS_KEY = 'sync-status';

const direct: Network['fetch'] = (url, init) => fetch(url, init);

/** Sync on a device without a bridge. It keeps its own set-up, and talks to the endpoint itself. */
export class DeviceSync implements SyncControl {
  status: SyncStatus | null = null;

  #running: { setup: Setup; background: Background; requests: AbortController } | undefined;
  readonly #loaded: Promise<void>;

  constructor(
    private readonly memora: Memora,
    private readonly onChange: () => void,
  ) {
    memora.store.log.onCommit(({ written }) => written && this.#running?.background.poke());
    addEventListener('online', () => void this.now(false).catch(() => undefined));
    this.#loaded = Promise.all([get<Setup>(SETUP_KEY), get<SyncStatus>(STATUS_KEY)]).then(
      ([setup, status]) => this.#use(setup ?? null, status),
    );
  }

  async now(repair: boolean): Promise<Moved> {
    await this.#loaded;
    if (!this.#running) throw syncIsOff();
    return this.#running.background.now(repair);
  }

  async change(change: SyncChange): Promise<void> {
    await this.#loaded;
    let kept: Setup | null | undefined;
    try {
      await enrol(change, this.#running?.setup ?? null, { fetch: direct }, async (setup) => {
        await del(STATUS_KEY);
        await (setup ? set(SETUP_KEY, setup) : del(SETUP_KEY));
        kept = setup;
      });
    } finally {
      if (kept !== undefined) this.#use(kept);
    }
  }

  async invitation(): Promise<Invitation> {
    await this.#loaded;
    if (!this.#running) throw syncIsOff();
    return invitationTo(this.#running.setup);
  }

  #use(setup: Setup | null, status?: SyncStatus): void {
    this.#running?.background.stop();
    this.#running?.requests.abort();
    this.#running = undefined;
    this.status = setup && (status ?? initialStatus(setup));
    this.onChange();
    if (!setup || !this.status) return;
    const requests = new AbortController();
    const background = new Background(this.memora, {
      shelf: openShelf(setup.target, { fetch: direct, signal: requests.signal }),
      secret: setup.secret,
      status: this.status,
      hasJournal: false,
      onStatus: (status) => {
        this.status = status;
        set(STATUS_KEY, status).catch(() => undefined);
        this.onChange();
      },
    });
    this.#running = { setup, background, requests };
  }
}
