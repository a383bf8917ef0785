import { del, get, set } from 'idb-keyval';
import { MemoraError } from '../../shared/errors';
import type { Memora } from '../../api/memora';
import type { Invitation, Moved, SyncChange, SyncControl, SyncStatus } from '../../shared/sync';
import type {
  EngineKind,
  FromEngine,
  Question,
  SyncSetup,
  ToEngine,
} from '../../protocol/messages';
import { Background } from './background';
import { openCourier } from './courier';
import { relayedShelf } from '../../protocol/sync/relay';
import { syncIsOff } from '../../protocol/sync/setup';
import { type Outcome, resultOf } from '../../shared/calls';

const SETUP_KEY = 'hub-sync';
/** The secret or the credentials were replaced, or the storage was emptied. */
const SHUT_OUT = ['sync_wrong_secret', 'sync_denied', 'sync_no_vault'];
const NO_HUB = {
  error: 'hub_unavailable',
  message: 'That takes this machine’s hub, which is not running. Run `memora open`.',
};

/**
 * Sync on a machine with a bridge. The engine that serves encrypts and merges, and the hub carries the
 * ciphertext, so the engine is opened to no other host. While the hub is down, a tab has a courier do that.
 */
export class HubSync implements SyncControl {
  #setup: SyncSetup | null = null;
  #send: ((message: FromEngine) => void) | undefined;
  #running: { background: Background; name: string; close?: () => void } | undefined;
  readonly #asked = new Map<number, (outcome: Outcome) => void>();
  #questions = 0;
  #isAlone = false;
  #isAnnounced = false;

  constructor(
    private readonly memora: Memora,
    private readonly kind: EngineKind,
    private readonly onChange: () => void,
  ) {
    if (kind !== 'tab') return;
    memora.store.log.onCommit(
      ({ written }) => written && this.#isAlone && this.#running?.background.poke(),
    );
    const take = (setup?: SyncSetup): void => {
      if (this.#isAnnounced || !setup) return;
      this.#setup = setup;
      this.#arrange();
    };
    get<SyncSetup>(SETUP_KEY).then(take, () => undefined);
  }

  get status(): SyncStatus | null {
    return this.#setup?.status ?? null;
  }

  connect(send: (message: FromEngine) => void): void {
    this.#send = send;
    this.goAlone(false);
  }

  goAlone(isAlone: boolean): void {
    this.#isAlone = isAlone && this.kind === 'tab';
    this.#arrange();
  }

  disconnect(): void {
    this.#send = undefined;
    this.#arrange();
    for (const settle of this.#asked.values()) settle({ failure: NO_HUB });
    this.#asked.clear();
  }

  /** To be called after the replica has dealt with the message. */
  receive(message: ToEngine): void {
    if (message.type === 'sync') this.#keep(message.setup);
    if (message.type === 'answer') {
      this.#asked.get(message.id)?.(message.outcome);
      this.#asked.delete(message.id);
    }
    this.#arrange();
    if (message.type === 'ack' || message.type === 'batches') this.#running?.background.poke();
  }

  async now(repair: boolean): Promise<Moved> {
    if (!this.#send && !this.#running) throw MemoraError.from(NO_HUB);
    if (!this.#setup) throw syncIsOff();
    // Only the engine that serves may merge, so any other has the hub pass the wish on.
    return this.#running?.background.now(repair) ?? this.#ask({ about: 'round', repair });
  }

  async change(change: SyncChange): Promise<void> {
    await this.#ask({ about: 'change', change });
  }

  invitation(): Promise<Invitation> {
    return this.#ask({ about: 'invitation' });
  }

  #keep(setup: SyncSetup | null): void {
    const isNews = !this.#isAnnounced || setup?.vault !== this.#setup?.vault;
    [this.#setup, this.#isAnnounced] = [setup, true];
    if (isNews && this.kind === 'tab')
      (setup ? set(SETUP_KEY, setup) : del(SETUP_KEY)).catch(() => undefined);
  }

  /** Leaves the set-up in memory, which still shows why it fails. The hub brings the one that counts. */
  #erase(): void {
    this.#isAnnounced = false;
    del(SETUP_KEY).catch(() => undefined);
  }

  /** Runs sync for as long as this engine has one set-up, and serves under one lease or is alone. */
  #arrange(): void {
    const setup = this.#setup;
    const isAlone = this.#isAlone && this.memora.store.log.hasJoined;
    const role = isAlone ? 'alone' : this.#send && this.memora.duty?.lease;
    const name = setup && role !== undefined ? `${setup.vault} ${role}` : undefined;
    if (name === this.#running?.name) return;
    this.#running?.background.stop();
    this.#running?.close?.();
    this.#running = undefined;
    if (!setup || !name) return;
    if (isAlone) this.#runAlone(setup, name);
    else this.#runThroughHub(setup, name);
  }

  #runAlone(setup: SyncSetup, name: string): void {
    const { shelf, close } = openCourier(setup.target, this.memora.store.log.machine, () => {
      this.#keep(null);
      this.#arrange();
      this.onChange();
    });
    const background = new Background(this.memora, {
      shelf,
      secret: setup.secret,
      status: setup.status,
      hasJournal: 'away',
      onStatus: (status) => {
        setup.status = status;
        if (SHUT_OUT.includes(status.problem?.error ?? '')) this.#erase();
        this.onChange();
      },
    });
    this.#running = { background, name, close };
  }

  #runThroughHub(setup: SyncSetup, name: string): void {
    const { vault, secret, status } = setup;
    const background = new Background(this.memora, {
      shelf: relayedShelf(async (method, args) => {
        if (this.#running?.background !== background)
          throw new MemoraError('cancelled', 'Sync was stopped.');
        return this.#ask({ about: 'shelf', vault, method, args });
      }),
      secret,
      status,
      hasJournal: true,
      onStatus: (status) => this.#send?.({ type: 'report', vault, status }),
    });
    this.#running = { background, name };
  }

  async #ask<T>(question: Question): Promise<T> {
    const outcome = await new Promise<Outcome>((settle) => {
      if (!this.#send) return settle({ failure: NO_HUB });
      this.#asked.set(++this.#questions, settle);
      this.#send({ type: 'ask', id: this.#questions, question });
    });
    return resultOf<T>(outcome);
  }
}
