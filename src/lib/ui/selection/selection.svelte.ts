import { SvelteSet } from 'svelte/reactivity';

/** The chosen rows of a list, by keys that never come to mean another row. */
export class Selection {
  readonly #chosen = new SvelteSet<string>();
  /** Where a range starts. */
  #anchor: string | undefined;

  /** `shown` gives the keys of the rows on the page, in their order. */
  constructor(readonly shown: () => readonly string[]) {}

  get size(): number {
    return this.#chosen.size;
  }

  get keys(): string[] {
    return [...this.#chosen];
  }

  has(key: string): boolean {
    return this.#chosen.has(key);
  }

  /** With `range`, the rows between this one and the last one chosen follow it. */
  toggle(key: string, range = false): void {
    const shown = this.shown();
    const [from, to] = [shown.indexOf(this.#anchor ?? key), shown.indexOf(key)];
    const keys =
      range && from >= 0 && to >= 0
        ? shown.slice(Math.min(from, to), Math.max(from, to) + 1)
        : [key];
    if (this.has(key)) this.remove(keys);
    else this.add(keys);
    this.#anchor = key;
  }

  /** A step with Shift held: it takes in the next row, or on the way back lets go of the last. */
  extend(from: string, to: string): void {
    if (from !== to && this.has(from) && this.has(to)) this.remove([from]);
    else this.add([from, to]);
    this.#anchor = to;
  }

  add(keys: readonly string[]): void {
    for (const key of keys) this.#chosen.add(key);
  }

  remove(keys: readonly string[]): void {
    for (const key of keys) this.#chosen.delete(key);
  }

  clear(): void {
    this.#chosen.clear();
    this.#anchor = undefined;
  }
}
