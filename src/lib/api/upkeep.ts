/** Checks and rebuilds what is derived from the log. */
import { z } from 'zod';
import { MemoraError } from '../shared/errors';
import { pause } from '../shared/pause';
import { ANY } from '../store/queries/conditions';
import * as inputs from './inputs';
import type { Call } from '../features/call';
import { operation } from './operation';
import { warningOf } from '../features/results/records';

/** A rebuild waits this long for its vectors. The rest are made in the background. */
const REBUILD_WAIT_MS = 20_000;
const CHECKS_PER_PAUSE = 100;

const wholeStore = { project: inputs.anyProject };

export const rebuildEmbeddings = operation({
  name: 'memory_rebuild_embeddings',
  description:
    'Embed every memory of the whole store again. Until a memory has its new vector, it is found by keyword only.',
  effect: 'writes',
  audience: 'all',
  input: wholeStore,
  async run(_, call) {
    const { store } = call;
    const { embeddings } = store;
    if (!(await store.models.embedder(embeddings.active)))
      throw new MemoraError(
        'llm_unavailable',
        `Nothing was changed: ${store.whyMissing('embedder')}`,
      );
    // As a write, this happens once however often the call is retried, and starts the background work.
    if (!call.written(0)) call.write(() => embeddings.clear(), 0);
    embeddings.reset();
    store.pairs.clear();

    const deadline = store.now() + REBUILD_WAIT_MS;
    while (store.now() < deadline && (await embeddings.step())) call.checkCancelled();
    const pending = embeddings.missing(embeddings.active).length;
    return {
      updated: store.present.count(ANY) - pending,
      pending,
      ...warningOf(pending > 0 ? ['The rest follow in the background: see memory_stats.'] : []),
    };
  },
});

export const rebuildCrossrefs = operation({
  name: 'memory_rebuild_crossrefs',
  description:
    'Find every current memory’s nearest neighbours again, for duplicates and clusters. Links and chains are untouched.',
  effect: 'writes',
  audience: 'all',
  input: wholeStore,
  async run(_, { store: { pairs }, checkCancelled }) {
    pairs.clear();
    const warnings = await pairs.catchUp(checkCancelled);
    return { updated: pairs.count, ...warningOf(warnings) };
  },
});

export const importSweep = operation({
  name: 'memory_import_sweep',
  description:
    'Kept for the Python Memora’s scripts. An import here never leaves a half-written memory, so there is nothing to sweep.',
  effect: 'reads',
  audience: 'all',
  input: { older_than_minutes: z.int().min(0).default(10), ...wholeStore },
  run: () => ({
    scanned: 0,
    completed: 0,
    removed: 0,
    pending: 0,
    live_lease: 0,
    failed: 0,
    message: 'Nothing to sweep: an import never leaves a half-written memory.',
  }),
});

export const verifyIntegrity = operation({
  name: 'memory_verify_integrity',
  description:
    'Run SQLite’s integrity check, compare every memory and its links with the change log, and check the indexes.',
  effect: 'reads',
  audience: 'all',
  input: {
    record_model: z
      .boolean()
      .default(false)
      .describe('Has no effect: every vector records its model.'),
    ...wholeStore,
  },
  async run(_, call) {
    const { integrity, embeddings, pairs } = call.store;
    const { integrity: integrity_check, badVectors: bad_vectors, ...found } = integrity.audit();
    const faults = {
      memories_without_text: found.memoriesWithoutText,
      texts_without_keywords: found.textsWithoutKeywords,
      memories_unlike_log: await countUnlikeLog(call),
    };
    const remediation =
      integrity_check !== 'ok' || Object.values(faults).some(Boolean)
        ? 'Clear this browser’s site data for Memora: it refills from the journal.'
        : bad_vectors > 0
          ? 'Call memory_rebuild_embeddings.'
          : null;
    return {
      status: remediation ? 'damaged' : 'ok',
      audit: {
        integrity_check,
        ...faults,
        bad_vectors,
        // These two are background work, and no fault.
        texts_without_vector: embeddings.missing(embeddings.active).length,
        memories_to_pair: bad_vectors > 0 ? undefined : pairs.backlog,
        embedder: embeddings.active,
      },
      absorb_inflight: 0,
      remediation,
    };
  },
});

async function countUnlikeLog({ store, checkCancelled, progress }: Call): Promise<number> {
  const uids = store.integrity.uids();
  let unlike = 0;
  for (const [index, uid] of uids.entries()) {
    if (!store.integrity.isAsLogged(uid)) unlike += 1;
    if ((index + 1) % CHECKS_PER_PAUSE > 0) continue;
    await pause();
    checkCancelled();
    progress(index + 1, uids.length);
  }
  return unlike;
}
