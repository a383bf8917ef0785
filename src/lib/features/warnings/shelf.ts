/** The notes that a caller can be told of, with an index of what its rules and rejections shun. */
import type { Memory } from '../../model/memory';
import { Scope } from '../../search/scope';
import { allOf, CURRENT, shownIn, withKind, type Where } from '../../store/queries/conditions';
import { NEWEST_FIRST } from '../../store/queries/orders';
import { phrase } from '../../store/queries/words';
import type { Store } from '../../store/store';
import type { Readers } from './learnt';
import { readNote, type ReadStatement, type Words } from './reading';
import { stemOf, tellingTermsOf } from './words';

/** A rule or a rejection. */
export interface Guard {
  memory: Memory;
  statements: ReadStatement[];
}

interface GuardIndex {
  textIds: number[];
  byText: Map<number, Guard>;
  /** By stem, the share that it has in what a statement of a guard shuns. */
  shares: Map<string, { textId: number; statement: ReadStatement; share: number }[]>;
}

/** Older ones are still found by meaning and keywords. */
const MAX_GUARDS = 2_000;
const MAX_INDEXES = 8;
const LEAST_SHUNNED = 0.05;
/** A word that so many texts hold tells nothing. */
const COMMON = 2_000;
/** A small store says little about which words are rare, so it counts as so many notes larger. */
const UNSEEN = 30;

const indexes = new WeakMap<Readers, WeakMap<Store, Map<string, GuardIndex>>>();

export class Shelf {
  readonly scope: Scope;
  readonly #weights = new Map<string, number>();
  readonly #where: Where;

  constructor(
    readonly store: Store,
    readonly readers: Readers,
    visible: Where,
    standing = CURRENT,
  ) {
    this.#where = allOf(visible, shownIn('recall'));
    this.scope = Scope.of(store.textIds(store.present, allOf(this.#where, standing)));
  }

  /** How much it says that two texts share a word: it must be rare here, and in other projects. */
  weightOf(term: string): number {
    if (!this.#weights.has(term)) {
      const matches = this.store.keywords.textsWith(phrase([term]), COMMON);
      const own = matches.length < COMMON ? matches.filter((id) => this.scope.has(id)) : matches;
      const size = this.scope.size + UNSEEN;
      const here = Math.log(size / Math.max(1, own.length)) / Math.log(size);
      const elsewhere = this.readers.rarityOf(stemOf(term));
      this.#weights.set(term, Math.max(0.02, here) * (0.25 + 0.75 * elsewhere));
    }
    return this.#weights.get(term)!;
  }

  get guards(): number[] {
    return this.#index.textIds;
  }

  /** Undefined if it was erased meanwhile. */
  read(textId: number, asked: Words): Guard | undefined {
    const known = this.#index.byText.get(textId);
    if (known) return known;
    const memory = this.store.present.byText(textId);
    const shared = (text: string): number =>
      tellingTermsOf(text).filter((term) => asked.has(stemOf(term))).length;
    return memory && { memory, statements: readNote(this.readers, memory, shared) };
  }

  /** The guards of which the words take up the most of what is shunned, the likeliest first. */
  touchedBy(words: Words): { textId: number; share: number }[] {
    const { shares } = this.#index;
    const sums = new Map<ReadStatement, { textId: number; share: number }>();
    for (const stem of words.keys())
      for (const { textId, statement, share } of shares.get(stem) ?? [])
        sums.set(statement, { textId, share: share + (sums.get(statement)?.share ?? 0) });
    return [...sums.values()].sort((a, b) => b.share - a.share);
  }

  #own: GuardIndex | undefined;
  get #index(): GuardIndex {
    if (this.#own) return this.#own;
    const { store, readers } = this;
    const where = allOf(this.#where, CURRENT, withKind(['rule', 'rejection']));
    const textIds = store.textIds(store.present, where);
    const byStore = indexes.get(readers) ?? indexes.set(readers, new WeakMap()).get(readers)!;
    const held = byStore.get(store) ?? byStore.set(store, new Map()).get(store)!;
    const key = JSON.stringify(where);
    const earlier = held.get(key);
    // The store hands out the same array until something is written.
    this.#own = earlier?.textIds === textIds ? earlier : this.#build(where, textIds, earlier);
    held.delete(key);
    held.set(key, this.#own);
    if (held.size > MAX_INDEXES) held.delete(held.keys().next().value!);
    return this.#own;
  }

  #build(where: Where, textIds: number[], earlier?: GuardIndex): GuardIndex {
    const { store, readers } = this;
    const index: GuardIndex = { textIds, byText: new Map(), shares: new Map() };
    const stateOf = ({ outdated, metadata, tags, pinned }: Memory): string =>
      JSON.stringify([outdated, metadata, tags, pinned]);
    for (const memory of store.present.select(where, { order: NEWEST_FIRST, limit: MAX_GUARDS })) {
      const { textId } = memory;
      const before = earlier?.byText.get(textId);
      const isSame = before && stateOf(before.memory) === stateOf(memory);
      const statements = isSame ? before.statements : readNote(readers, memory);
      index.byText.set(textId, { memory, statements });
      for (const statement of statements) {
        const weights = [...statement.words]
          .filter(([, { shunned }]) => shunned >= LEAST_SHUNNED)
          .map(([stem, { shunned }]) => [stem, shunned * readers.rarityOf(stem)] as const);
        const whole = Math.sqrt(weights.reduce((sum, [, weight]) => sum + weight, 0));
        for (const [stem, weight] of weights) {
          if (!index.shares.has(stem)) index.shares.set(stem, []);
          index.shares.get(stem)!.push({ textId, statement, share: weight / whole });
        }
      }
    }
    return index;
  }
}
