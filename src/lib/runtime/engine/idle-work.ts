import type { Memora } from '../../api/memora';

/** Work starts only after this long without a call, so that it never competes with a run of them. */
const QUIET_MS = 2_000;

/** Clears up and pairs memories in the gaps between calls, a few milliseconds at a time. */
export class IdleWork {
  #timer: ReturnType<typeof setTimeout> | undefined;

  /** While `isWhole` is false, a document's root may only be missing. */
  constructor(
    private readonly memora: Memora,
    private readonly isWhole: () => boolean,
  ) {}

  /** To be called after a change. It runs until nothing is left. */
  start(): void {
    this.#after(QUIET_MS);
  }

  #after(delay: number): void {
    if (this.#timer !== undefined) return;
    this.#timer = setTimeout(() => {
      this.#timer = undefined;
      if (this.memora.idleMs < QUIET_MS) this.#after(QUIET_MS);
      else if (this.#step()) this.#after(0);
    }, delay);
  }

  /** A failure, such as a full disk, only postpones the work to the next change. */
  #step(): boolean {
    try {
      if (this.isWhole()) this.memora.clearUp();
      return this.memora.store.pairs.step();
    } catch (error) {
      console.warn(error);
      return false;
    }
  }
}
