import { randomUUID } from 'node:crypto';
import { MemoraError, toFailure } from '../../src/lib/shared/errors';
import { Mutex } from '../../src/lib/shared/mutex';
import type { Moved, SyncChange, SyncStatus } from '../../src/lib/shared/sync';
import type { Question, ToEngine } from '../../src/lib/protocol/messages';
import { answerFor } from '../../src/lib/protocol/sync/relay';
import {
  invitationTo,
  nameOf,
  offFile,
  syncIsOff,
  type Setup,
} from '../../src/lib/protocol/sync/setup';
import type { Shelf } from '../../src/lib/protocol/sync/shelf';
import type { Dispatcher } from '../hub/dispatcher';
import { log } from '../hub/log';
import { readSetup, readSyncStatus, writeSetup, writeSyncStatus } from './files';
import { fetchAsConfigured } from './network';
import { type Outcome, resultOf } from '../../src/lib/shared/calls';

type Hub = Pick<Dispatcher, 'submit'> & { dispatcher: Dispatcher; ledger(): { store: string } };

const NOTICE_MS = 5_000;

/** The hub's part in sync: it keeps the set-up and the status, and carries ciphertext to one endpoint. */
export class SyncDesk {
  #setup: Setup | null = null;
  #status: SyncStatus | null;
  /** One for each engine, under the signal that ends its requests. */
  #shelves = new WeakMap<AbortSignal, Shelf>();
  readonly #changes = new Mutex();

  constructor(
    private readonly home: string,
    private readonly hub: Hub,
  ) {
    this.#status = readSyncStatus(home);
    try {
      this.#setup = readSetup(home);
    } catch (error) {
      log('sync stays off', error);
    }
  }

  announcement(): ToEngine {
    const [setup, status] = [this.#setup, this.#status];
    return {
      type: 'sync',
      setup: setup &&
        status && { vault: nameOf(setup), secret: setup.secret, target: setup.target, status },
    };
  }

  change(change: SyncChange): Promise<SyncStatus | null> {
    return this.#changes.run(async () => {
      const { enrol } = await import('../../src/lib/protocol/sync/enrol');
      const before = this.#setup;
      let kept: Setup | null | undefined;
      try {
        await enrol(change, this.#setup, { fetch: fetchAsConfigured }, (setup) => {
          writeSetup(this.home, setup);
          kept = setup;
        });
      } finally {
        if (kept !== undefined) this.#use(kept);
      }
      if (before && before.target.url !== kept?.target.url) await this.#tellTabs(before, true);
      if (kept) await this.#tellTabs(kept, false);
      return this.#status;
    });
  }

  report(vault: string, status: SyncStatus): void {
    if (!this.#setup || vault !== nameOf(this.#setup)) return;
    this.#status = status;
    this.#announce();
    try {
      writeSyncStatus(this.home, status);
    } catch (error) {
      log('the status of sync was not saved', error);
    }
  }

  /** Has a round run, starting an engine if there is none. A failure shows in the status. */
  async demandRound(): Promise<void> {
    if (this.#setup) await this.#round(false).catch(() => undefined);
  }

  answer(question: Question, gone: AbortSignal): Promise<Outcome> {
    return this.#find(question, gone).then(
      (result) => ({ result }),
      (error: unknown) => ({ failure: toFailure(error) }),
    );
  }

  async #find(question: Question, signal: AbortSignal): Promise<unknown> {
    if (question.about === 'change') return this.change(question.change);
    const { openShelf } = await import('../../src/lib/protocol/sync/enrol');
    const setup = this.#setup;
    if (!setup) throw syncIsOff();
    if (question.about === 'invitation') return invitationTo(setup);
    if (question.about === 'round') return this.#round(question.repair);
    if (question.vault !== nameOf(setup)) throw new MemoraError('cancelled', 'Sync was stopped.');
    const shelf =
      this.#shelves.get(signal) ??
      openShelf(setup.target, {
        signal,
        // A watch on a bucket asks again and again, and must end when sync is turned off.
        fetch: (url, init) =>
          setup === this.#setup ? fetchAsConfigured(url, init) : Promise.reject(syncIsOff()),
      });
    this.#shelves.set(signal, shelf);
    return answerFor(shelf, question.method, question.args);
  }

  /** A browser that is closed now may next be opened while the hub is down, and then asks the endpoint. */
  async #tellTabs({ target }: Setup, isOff: boolean): Promise<void> {
    try {
      const { openShelf } = await import('../../src/lib/protocol/sync/enrol');
      const signal = AbortSignal.timeout(NOTICE_MS);
      const shelf = openShelf(target, { fetch: fetchAsConfigured, signal });
      const name = offFile(this.hub.ledger().store);
      await (isOff ? shelf.putFile(name, new Uint8Array()) : shelf.deleteFile(name));
    } catch (error) {
      log('closed browsers will hear of the change to sync only from the hub', error);
    }
  }

  async #round(repair: boolean): Promise<Moved> {
    const outcome = await new Promise<Outcome>((resolve) =>
      this.hub.submit(
        { id: randomUUID(), tool: 'app_sync', args: { repair }, project: '*', caller: 'person' },
        (reply) => reply.type === 'result' && resolve(reply.outcome),
      ),
    );
    return resultOf<{ moved: Moved }>(outcome).moved;
  }

  #use(setup: Setup | null): void {
    if (!setup || !this.#setup || nameOf(setup) !== nameOf(this.#setup)) {
      this.#setup = setup;
      this.#shelves = new WeakMap();
    } else void this.demandRound();
    this.#status = readSyncStatus(this.home);
    this.#announce();
  }

  #announce(): void {
    for (const engine of this.hub.dispatcher.engines) engine.send(this.announcement());
  }
}
