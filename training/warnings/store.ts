/** A real store in memory, with the real embedder. */
import { readFileSync } from 'node:fs';
import initSqlite from '@sqlite.org/sqlite-wasm';
import loadWabt from 'wabt';
import { Memora } from '../../src/lib/api/memora';
import type { Metadata } from '../../src/lib/model/payloads';
import type { Embedder } from '../../src/lib/model/ports';
import { openCopy } from '../../src/lib/store/db/copy';
import { Database } from '../../src/lib/store/db/database';

const KERNEL = 'src/lib/store/indexes/scan.wat';

const sqlite = await initSqlite();
const kernel = (await loadWabt()).parseWat(KERNEL, readFileSync(KERNEL, 'utf8'), { simd: true });

/** The notes get the numbers from 1 on, in their order. */
export async function storeOf(
  notes: string[],
  embedder: Embedder,
  metadata: Metadata = {},
): Promise<Memora> {
  let ids = 0;
  const absent = (): Promise<null> => Promise.resolve(null);
  const memora = new Memora({
    db: new Database(new sqlite.oo1.DB(':memory:')),
    models: {
      chosenEmbedder: embedder.id,
      embedder: () => Promise.resolve(embedder),
      judge: absent,
      reranker: absent,
      status: () => [],
    },
    scanKernel: new WebAssembly.Module(Uint8Array.from(kernel.toBinary({}).buffer)),
    openCopy: (bytes) => openCopy(sqlite, bytes),
    now: () => 0,
    randomId: () => `id${++ids}`,
  });
  memora.store.log.write({ request: 'notes', tool: 'training' }, (tx) => {
    for (const content of notes) tx.create({ content, project: 'demo', tags: [], metadata });
  });
  await memora.catchUp();
  return memora;
}
