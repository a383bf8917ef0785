/**
 * The core on real SQLite WASM in Node, with stand-in models, for tests of its logic. The real models
 * are tested end to end.
 */
import initSqlite from '@sqlite.org/sqlite-wasm';
import { openCopy } from '../../src/lib/store/db/copy';
import { Database } from '../../src/lib/store/db/database';
import { MemoraError } from '../../src/lib/shared/errors';
import { Memora } from '../../src/lib/api/memora';
import { CLASSES, type Models } from '../../src/lib/model/ports';
import scanBinary from '../../src/lib/store/indexes/scan.wat';
import { DIMENSIONS } from '../../src/lib/store/indexes/vector-index';
import { digest } from '../../src/lib/shared/digest';

export const sqlite = await initSqlite();
export const scanKernel = new WebAssembly.Module(scanBinary);

/** Texts are near when they share words. */
function bagOfWords(text: string, salt: string) {
  const vector = new Float32Array(DIMENSIONS);
  for (const word of text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? ['nothing']) {
    vector[parseInt(digest(salt + word).slice(0, 6), 16) % DIMENSIONS] += 1;
  }
  const length = Math.hypot(...vector);
  return vector.map((value) => value / length);
}

/** The judge says what `rule` has scripted, and `new` for any other pair. */
export class ScriptedModels implements Models {
  chosenEmbedder = 'words';
  available = true;
  judged: { stored: string; fact: string }[] = [];
  /** Runs while the judge is thinking. */
  meanwhile = async () => {};
  #rules: [string, string, string, number][] = [];

  /** Applies to a pair whose texts contain these two, and there to the clauses that do. */
  rule(stored: string, fact: string, label: (typeof CLASSES)[number], confidence = 0.99) {
    this.#rules.unshift([stored, fact, label, confidence]);
  }

  async embedder(id: string) {
    return this.available
      ? { id, embed: async (texts) => texts.map((text) => bagOfWords(text, id)) }
      : null;
  }

  async judge() {
    const gates = {
      duplicate: 0.9,
      excerpt: 0.98,
      extension: 0.9,
      update: 0.9,
      contradiction: 0.7,
      suspect: 0.2,
      foreign: 0.97,
    };
    const card = { name: 'scripted', window: 192, gates, languages: ['en', 'de'] };
    const classify = async (pairs) => {
      await this.meanwhile();
      return pairs.map((pieces) => {
        const [stored, fact] = [pieces.stored.join(' '), pieces.fact.join(' ')];
        if (stored.length + fact.length > 4 * card.window) return null;
        this.judged.push({ stored, fact });
        const rules = this.#rules.filter(([a, b]) => stored.includes(a) && fact.includes(b));
        const [, , label = 'new', p = 1] = rules[0] ?? [];
        const rest = label === 'related' ? 'new' : 'related';
        const odds = Object.fromEntries(
          CLASSES.map((name) => [name, name === label ? p : name === rest ? 1 - p : 0]),
        );
        const effects = (side: 0 | 1) => (piece: string) => {
          const [, , own, chance] = rules.find((rule) => piece.includes(rule[side])) ?? [];
          return {
            update: own === 'update' ? chance : 0,
            contradiction: own === 'contradiction' ? chance : 0,
          };
        };
        return { odds, stored: pieces.stored.map(effects(0)), fact: pieces.fact.map(effects(1)) };
      });
    };
    return this.available ? { card, classify } : null;
  }

  async reranker() {
    return null;
  }

  status() {
    const state = this.available ? 'ready' : 'downloading';
    const common = {
      state,
      loaded: this.available,
      bytes: 100,
      received: this.available ? 100 : 40,
    } as const;
    return [
      { id: this.chosenEmbedder, role: 'embedder' as const, ...common },
      { id: 'judge', role: 'judge' as const, ...common },
    ];
  }
}

let ids = 0;

export function createReplica({
  handle = new sqlite.oo1.DB(':memory:'),
  start = '2026-03-01T12:00:00Z',
} = {}) {
  const models = new ScriptedModels();
  const clock = { now: Date.parse(start) };
  const db = new Database(handle);
  const memora = new Memora({
    db,
    models,
    scanKernel,
    openCopy: (bytes) => openCopy(sqlite, bytes),
    now: () => clock.now,
    randomId: () => `id${++ids}`,
  });

  /** Calls `memory_<tool>` as an agent of the project `demo`, and throws its failure. */
  const call = async (
    tool: string,
    args: unknown = {},
    request = {},
    options = {},
  ): Promise<any> => {
    const outcome = await memora.call(
      {
        id: `request${++ids}`,
        tool: `memory_${tool}`,
        args,
        project: 'demo',
        caller: 'agent',
        ...request,
      },
      options,
    );
    if ('failure' in outcome) throw MemoraError.from(outcome.failure);
    return JSON.parse(JSON.stringify(outcome.result));
  };
  return {
    memora,
    store: memora.store,
    db,
    handle,
    models,
    clock,
    call,
    add: async (content: string, args = {}): Promise<number> =>
      (await call('create', { content, ...args })).memory.id,
    absorb: async (fact: string, args = {}) =>
      (await call('absorb', { facts: [fact], ...args })).decisions[0],
    /** The ids of a list, in rising order. */
    listed: async (args = {}): Promise<number[]> =>
      (await call('list', { limit: -1, ...args }, { caller: 'script' })).memories
        .map(({ id }) => id)
        .sort((a, b) => a - b),
    found: async (query: string, args = {}): Promise<number[]> =>
      (await call('hybrid_search', { query, ...args })).results.map(({ memory }) => memory.id),
  };
}
