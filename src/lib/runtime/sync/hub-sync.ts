import { MemoraError } from '../../shared/errors';
import type { Memora } from '../../api/memora';
import type { Invitation, Moved, SyncChange, SyncControl, SyncStatus } from '../../shared/sync';
import type { FromEngine, Question, ToEngine } from '../../protocol/messages';
import { Background } from './background';
import { relayedShelf } from '../../protocol/sync/relay';
import { syncIsOff } from '../../protocol/sync/setup';
import { type Outcome, resultOf } from '../../shared/calls';

const NO_HUB = {
  error: 'hub_unavailable',
  message: 'This machine syncs through its hub, which is not running. Run `memora open`.',
};

/**
 * Sync on a machine with a bridge. The engine that serves encrypts and merges, and the hub carries the
 * ciphertext, so neither a tab nor the headless browser is opened to any other host.
 */
export class HubSync implements SyncControl {
  #setup: Extract<ToEngine, { type: 'sync' }>['setup'] = null;
  #send: ((message: FromEngine) => void) | undefined;
  #running: { background: Background; name: string } | undefined;
  readonly #asked = new Map<number, (outcome: Outcome) => void>();
  #questions = 0;

  constructor(private readonly memora: Memora) {}

  get status(): SyncStatus | null {
    return this.#setup?.status ?? null;
  }

  connect(send: (message: FromEngine) => void): void {
    this.#send = send;
  }

  disconnect(): void {
    this.#send = undefined;
    this.#arrange();
    for (const settle of this.#asked.values()) settle({ failure: NO_HUB });
    this.#asked.clear();
  }

  /** To be called after the replica has dealt with the message. */
  receive(message: ToEngine): void {
    if (message.type === 'sync') this.#setup = message.setup;
    if (message.type === 'answer') {
      this.#asked.get(message.id)?.(message.outcome);
      this.#asked.delete(message.id);
    }
    this.#arrange();
    if (message.type === 'ack' || message.type === 'batches') this.#running?.background.poke();
  }

  async now(repair: boolean): Promise<Moved> {
    if (!this.#send) throw MemoraError.from(NO_HUB);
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

  /** Runs sync for as long as this engine serves under one lease with one set-up. */
  #arrange(): void {
    const setup = this.#setup;
    const lease = this.memora.duty?.lease;
    const name = setup && this.#send && lease !== undefined ? `${setup.vault} ${lease}` : undefined;
    if (name === this.#running?.name) return;
    this.#running?.background.stop();
    this.#running = undefined;
    if (!setup || !name) return;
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
