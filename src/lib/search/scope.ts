/** A number for some texts, by text id. */
export type Scores = Map<number, number>;

/** The texts that a search may return, in the order of their writing. */
export class Scope {
  /** The store hands out the same array until something is written. */
  static readonly #known = new WeakMap<number[], Scope>();

  /** By text id, and counted from 1, so that 0 means absent. */
  readonly #places: Int32Array;

  private constructor(readonly textIds: number[]) {
    this.#places = new Int32Array(textIds.reduce((max, id) => Math.max(max, id), 0) + 1);
    textIds.forEach((textId, index) => (this.#places[textId] = index + 1));
  }

  static of(textIds: number[]): Scope {
    if (!Scope.#known.has(textIds)) Scope.#known.set(textIds, new Scope(textIds));
    return Scope.#known.get(textIds)!;
  }

  get size(): number {
    return this.textIds.length;
  }

  has(textId: number): boolean {
    return Boolean(this.#places[textId]);
  }

  /** The text written `steps` after this one, or before it. */
  beside(textId: number, steps: number): number | undefined {
    return this.textIds[this.#places[textId]! - 1 + steps];
  }
}
