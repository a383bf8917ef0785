import { fromBase64, toBase64 } from '@exodus/bytes/base64.js';
import type { VectorRecord } from '../../shared/batch';
import type { Embedder } from '../../model/ports';
import { FORMER_EMBEDDERS } from '../../shared/catalog';
import { digest } from '../../shared/digest';
import { passages } from '../../text/passages';
import type { Ports } from '../ports';
import type { Texts } from '../queries/texts';
import { pack, PACKED_BYTES, unpack, VectorIndex } from './vector-index';

/** Vectors of one text's passages, with the model that made them. */
export interface Embedded {
  model: string;
  vectors: Float32Array[];
}

const TEXTS_PER_STEP = 64;
const SPARE_FROM_TEXTS = 300;
const VECTORS_PER_READ = 4_000;

/**
 * The vectors of all texts, by model. Searches use the active model. When the user chooses another,
 * it becomes active only once it has embedded everything, or at once if the old one is no longer to be had.
 */
export class Embeddings {
  /** Told of vectors made here, which other replicas can then be spared. */
  onVectors: (records: VectorRecord[]) => void = () => undefined;

  #index: { model: string; vectors: VectorIndex } | undefined;
  /** Every text up to this id has a vector, by model. */
  readonly #completeUpTo = new Map<string, number>();

  constructor(
    private readonly ports: Ports,
    private readonly texts: Texts,
  ) {}

  get active(): string {
    const stored = this.ports.db.meta('embedder');
    return stored && !FORMER_EMBEDDERS.includes(stored) ? stored : this.ports.models.chosenEmbedder;
  }

  /** Null while the model is not there, or if it fails: a write or a search can do without. */
  async embed(text: string): Promise<Embedded | null> {
    const embedder = await this.ports.models.embedder(this.active);
    const vectors = embedder && (await embedAll(embedder, passages(text)).catch(() => null));
    return vectors && { model: embedder.id, vectors };
  }

  /** One vector for each text, of which none is stored. Null if the model is not there, or fails. */
  async embedEach(texts: string[], model: string): Promise<Float32Array[] | null> {
    const embedder = await this.ports.models.embedder(model);
    return embedder && embedAll(embedder, texts).catch(() => null);
  }

  /** See `VectorIndex.similarities`. A query of several passages counts by its best. */
  similarities({ model, vectors }: Embedded): Float32Array {
    const index = this.#indexOf(model);
    return vectors
      .map((vector) => index.similarities(vector))
      .reduce((best, next) => best.map((score, textId) => Math.max(score, next[textId]!)));
  }

  /** See `VectorIndex.between`. */
  between(textA: number, textB: number, model: string): number {
    return this.#indexOf(model).between(textA, textB);
  }

  stored(textId: number, model = this.active): Embedded | null {
    const data = this.ports.db.value<Uint8Array>(
      'SELECT data FROM vectors WHERE model = ? AND text_id = ?',
      model,
      textId,
    );
    return data ? { model, vectors: unpack(data) } : null;
  }

  /** Keeps vectors that were made for `content` before it was stored, if it was stored unchanged. */
  keep(uid: string, content: string, embedded: Embedded | null): void {
    try {
      if (embedded) this.#publish([toRecord(uid, digest(content), embedded)]);
    } catch {
      // The write stands, and must not seem to fail. The text is embedded again later.
    }
  }

  /** Stores the records whose text is held here. */
  receive(records: VectorRecord[]): void {
    const { db } = this.ports;
    const added = db.transaction(() =>
      records.flatMap(({ uid, hash, model, data }) => {
        const packed = fromBase64(data);
        if (FORMER_EMBEDDERS.includes(model)) return [];
        if (packed.length === 0 || packed.length % PACKED_BYTES !== 0) return [];
        const textId = db.value<number>(
          `SELECT id FROM texts WHERE uid = ? AND hash = ?
           AND NOT EXISTS (SELECT 1 FROM vectors WHERE model = ? AND text_id = texts.id)`,
          uid,
          hash,
          model,
        );
        if (textId === undefined) return [];
        db.run('INSERT INTO vectors VALUES (?, ?, ?)', model, textId, packed);
        return [{ model, textId, packed }];
      }),
    );
    for (const { model, textId, packed } of added) {
      if (this.#index?.model === model) this.#index.vectors.add(textId, packed);
    }
  }

  /** How far the journal's vectors have been received. */
  get journalCursor(): string {
    return this.ports.db.meta('cursor') ?? '';
  }

  receiveFromJournal(records: VectorRecord[], cursor: string): void {
    this.ports.db.unflushed(() => {
      this.receive(records);
      this.ports.db.setMeta('cursor', cursor);
    });
  }

  /** All stored vectors, for a journal that has lost them. */
  *records(): Generator<VectorRecord> {
    const rows = this.ports.db.all<Omit<VectorRecord, 'data'> & { data: Uint8Array }>(
      'SELECT uid, hash, model, data FROM vectors JOIN texts ON texts.id = text_id',
    );
    for (const row of rows) yield { ...row, data: toBase64(row.data) };
  }

  /** The uids of the memories with a text that `model` has yet to embed. */
  missing(model: string, limit = -1): string[] {
    return [...new Set(this.#missingTexts(model, limit).map(({ uid }) => uid))];
  }

  /** How many texts `model` has yet to embed, without reading them. */
  backlog(model: string): number {
    // A whole table is counted by the pages of its smallest index. A range would read the texts.
    return this.ports.db.value<number>(
      `SELECT (SELECT count(*) FROM texts) - (SELECT count(*) FROM vectors)
         + (SELECT count(*) FROM vectors WHERE model < ?1) + (SELECT count(*) FROM vectors WHERE model > ?1)`,
      model,
    )!;
  }

  /** Does a little of the outstanding work. False when there is none, or none can be done now. */
  async step(): Promise<boolean> {
    const { db, models } = this.ports;
    const chosen = models.chosenEmbedder;
    if (await this.#embedSome(this.active)) return true;
    if ((db.meta('embedder') ?? chosen) === chosen) return false;
    if (await this.#embedSome(chosen)) return true;
    if (this.backlog(chosen) > 0) return false;
    db.transaction(() => {
      db.setMeta('embedder', chosen);
      db.run('DELETE FROM vectors WHERE model <> ?', chosen);
    });
    this.reset();
    return true;
  }

  /** Deletes every vector, so that all are made again. */
  clear(): void {
    this.ports.db.run('DELETE FROM vectors');
    this.reset();
  }

  /** Forgets what is held in memory, after rows were deleted. */
  reset(): void {
    this.#index = undefined;
    this.#completeUpTo.clear();
  }

  /** Loads the index, so that the first search need not. */
  warm(): void {
    this.#indexOf(this.active);
  }

  async #embedSome(model: string): Promise<boolean> {
    const waiting = this.#missingTexts(model, SPARE_FROM_TEXTS);
    const texts = waiting.slice(0, TEXTS_PER_STEP);
    const embedder = texts.length > 0 ? await this.ports.models.embedder(model) : null;
    if (!embedder) return false;
    const cut = texts.map(({ id }) => passages(this.texts.indexed(id)));
    const hurry = waiting.length >= SPARE_FROM_TEXTS;
    const vectors = await embedAll(embedder, cut.flat(), hurry);
    this.#publish(
      texts.map(({ uid, hash }, index) =>
        toRecord(uid, hash, { model, vectors: vectors.splice(0, cut[index]!.length) }),
      ),
    );
    return true;
  }

  #publish(records: VectorRecord[]): void {
    const { db } = this.ports;
    if (!db.meta('embedder')) db.setMeta('embedder', this.active);
    db.unflushed(() => this.receive(records));
    this.onVectors(records);
  }

  #missingTexts(model: string, limit: number): { id: number; uid: string; hash: string }[] {
    const { db } = this.ports;
    // Counting is far quicker than probing for each text's vector, which matters at the start.
    const texts =
      !this.#completeUpTo.has(model) && this.backlog(model) === 0
        ? []
        : db.all<{ id: number; uid: string; hash: string }>(
            `SELECT id, uid, hash FROM texts WHERE id > ?
       AND NOT EXISTS (SELECT 1 FROM vectors WHERE model = ? AND text_id = texts.id) ORDER BY id LIMIT ?`,
            this.#completeUpTo.get(model) ?? 0,
            model,
            limit,
          );
    const complete = texts[0] ? texts[0].id - 1 : db.value<number>('SELECT max(id) FROM texts');
    this.#completeUpTo.set(model, complete ?? 0);
    return texts;
  }

  #indexOf(model: string): VectorIndex {
    if (this.#index?.model === model) return this.#index.vectors;
    const vectors = new VectorIndex(this.ports.scanKernel);
    // Joined in SQL, since every value that crosses to JavaScript costs more than its bytes.
    for (let after: number | null = 0; after !== null;) {
      const read: { last: number | null; sizes: string; data: Uint8Array } = this.ports.db.get(
        `SELECT max(rowid) AS last, json_group_array(json_array(text_id, length(data))) AS sizes,
           CAST(group_concat(data, '') AS BLOB) AS data
         FROM (SELECT rowid, text_id, data FROM vectors WHERE rowid > ? AND +model = ? LIMIT ?)`,
        after,
        model,
        VECTORS_PER_READ,
      )!;
      let start = 0;
      for (const [textId, size] of JSON.parse(read.sizes) as [number, number][])
        vectors.add(textId, read.data.subarray(start, (start += size)));
      after = read.last;
    }
    this.#index = { model, vectors };
    return vectors;
  }
}

/** One passage at a time, so that a search never waits behind more than one. */
async function embedAll(
  embedder: Embedder,
  texts: string[],
  hurry = false,
): Promise<Float32Array[]> {
  const vectors: Float32Array[] = [];
  const queue = texts.entries();
  const work = async (embed: Embedder['embed']): Promise<void> => {
    for (const [index, text] of queue) vectors[index] = (await embed([text]))[0]!;
  };
  await Promise.all([
    work((some) => embedder.embed(some)),
    hurry && embedder.spare && work(embedder.spare),
  ]);
  return vectors;
}

function toRecord(uid: string, hash: string, { model, vectors }: Embedded): VectorRecord {
  return { uid, hash, model, data: toBase64(pack(vectors)) };
}
