import type { Batch, Place, VersionVector } from '../../src/lib/shared/batch';
import { isStandIn } from '../../src/lib/shared/lost';
import { between, sizeOf, spansOf, without, type Span } from '../../src/lib/shared/spans';
import { randomSecret } from '../../src/lib/protocol/handshake';
import type { Journal } from './journal';
import { noteRemembered, readRemembered, saveRemembered, type Remembered } from './store-file';

const SAVE_MS = 1_000;

/** Compares what the journal holds with what it has acknowledged, so that no loss goes unnoticed. */
export class Account {
  /** False if its files were missing or damaged, and it knows only what the journal does. */
  readonly wasKept: boolean;

  readonly #state: Remembered;
  #saveTimer: NodeJS.Timeout | undefined;

  constructor(
    private readonly home: string,
    private readonly journal: Journal,
    private readonly onFailure: (error: unknown) => void,
  ) {
    const kept = readRemembered(home);
    this.wasKept = kept !== undefined;
    this.#state = {
      ...{ numberFloor: 0, acknowledged: {}, holes: [], accepted: [] },
      // Without the files, nothing says that a purge has finished, or that the journal is complete.
      ...{ refillDue: !kept, wipeDue: !kept && journal.hasPurged },
      ...kept,
      store: journal.store ?? kept?.store ?? randomSecret().slice(0, 16),
    };
    // A new journal comes to its stand-ins as it fills.
    if (journal.created) this.#state.holes = [];
    this.#state.refillDue ||= journal.created || sizeOf(without(this.cut, this.state.accepted)) > 0;
    this.reach(journal.vector);
    this.#save();
  }

  get state(): Readonly<Remembered> {
    return this.#state;
  }

  /** What the journal has lost from the ends of its sequences. */
  get cut(): Span[] {
    return between(this.journal.vector, this.#state.acknowledged);
  }

  get lost(): Span[] {
    return [...this.cut, ...this.#state.holes];
  }

  /** How many batches are lost, leaving out those that a person has accepted. */
  get missing(): number {
    return sizeOf(without(this.lost, this.#state.accepted));
  }

  set(change: Partial<Remembered>): void {
    Object.assign(this.#state, change);
    this.#save();
  }

  reach(vector: VersionVector): void {
    const { acknowledged } = this.#state;
    for (const { replica, to } of between(acknowledged, vector)) acknowledged[replica] = to;
  }

  /** To be called when the journal has taken batches, before anybody is told. */
  note(batches: Batch[]): void {
    this.#take(batches, this.#state.holes);
    this.reach(this.journal.vector);
    this.#attempt(() => noteRemembered(this.home, this.#state));
    this.#saveTimer ??= setTimeout(() => this.#save(), SAVE_MS);
  }

  /** Works out anew what the journal itself can tell. It reads all of it, and throws its damage. */
  survey(): void {
    this.#take(this.journal.after({}), []);
    // What has turned up since it was accepted counts again if it is lost again.
    const { accepted, refillDue } = this.#state;
    this.set(refillDue ? {} : { accepted: without(accepted, without(accepted, this.lost)) });
  }

  close(): void {
    if (this.#saveTimer) this.#save();
  }

  #take(batches: Iterable<Batch>, holes: Span[]): void {
    const [standIns, restored]: [Place[], Place[]] = [[], []];
    for (const batch of batches) {
      // Another device's loss is its own to report.
      if (isStandIn(batch) && !batch.local?.received) standIns.push(batch);
      if (batch.restores) restored.push(batch.restores);
      for (const [, number] of batch.local?.numbers ?? [])
        this.#state.numberFloor = Math.max(this.#state.numberFloor, number);
    }
    const added = without(spansOf(standIns), holes);
    this.#state.holes = without([...holes, ...added], spansOf(restored));
  }

  #save(): void {
    clearTimeout(this.#saveTimer);
    this.#saveTimer = undefined;
    this.#attempt(() => saveRemembered(this.home, this.#state));
  }

  #attempt(write: () => void): void {
    try {
      write();
    } catch (error) {
      this.onFailure(error);
    }
  }
}
