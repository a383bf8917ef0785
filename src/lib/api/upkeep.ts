/** Checks and rebuilds what is derived from the log. */
import { isLineage } from '../model/lineage';
import { z } from 'zod';
import { MemoraError } from '../shared/errors';
import { entriesOf } from '../store/log/entries';
import { pause } from '../shared/pause';
import { PACKED_BYTES } from '../store/indexes/vector-index';
import { fold } from '../model/fold';
import type { Store } from '../store/store';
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
    const { db, embeddings } = store;
    if (!(await store.models.embedder(embeddings.active)))
      throw new MemoraError(
        'llm_unavailable',
        `Nothing was changed: ${store.whyMissing('embedder')}`,
      );
    // As a write, this happens once however often the call is retried, and starts the background work.
    if (!call.written(0)) call.write(() => db.run('DELETE FROM vectors'), 0);
    embeddings.reset();
    store.pairs.clear();

    const deadline = store.now() + REBUILD_WAIT_MS;
    while (store.now() < deadline && (await embeddings.step())) call.checkCancelled();
    const pending = embeddings.missing(embeddings.active).length;
    return {
      updated: db.value<number>('SELECT count(*) FROM memories')! - pending,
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
  async run(_, { store: { db, pairs }, checkCancelled }) {
    pairs.clear();
    const warnings = await pairs.catchUp(checkCancelled);
    return { updated: db.value<number>('SELECT count(*) FROM nearest')!, ...warningOf(warnings) };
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
    const { db, embeddings, pairs } = call.store;
    const count = (from: string): number => db.value<number>(`SELECT count(*) FROM ${from}`)!;
    const integrity_check = db.column<string>('PRAGMA integrity_check(20)').join('; ');
    const faults = {
      memories_without_text: count('memories WHERE text_id NOT IN (SELECT id FROM texts)'),
      texts_without_keywords: count('texts WHERE id NOT IN (SELECT rowid FROM words)'),
      memories_unlike_log: await countUnlikeLog(call),
    };
    const bad_vectors = count(
      `vectors WHERE length(data) = 0 OR length(data) % ${PACKED_BYTES} OR text_id NOT IN (SELECT id FROM texts)`,
    );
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
  const uids = store.db.json<string[]>(
    'SELECT json_group_array(uid) FROM (SELECT uid FROM change_uids UNION SELECT uid FROM memories)',
  );
  let unlike = 0;
  for (const [index, uid] of uids.entries()) {
    if (!isAsLogged(store, uid)) unlike += 1;
    if ((index + 1) % CHECKS_PER_PAUSE > 0) continue;
    await pause();
    checkCancelled();
    progress(index + 1, uids.length);
  }
  return unlike;
}

function isAsLogged({ db, present }: Store, uid: string): boolean {
  const { memory: logged, links, lineage } = fold(entriesOf(db, uid));
  const held = present.byUid(uid);
  if (!logged || !held) return !logged && !held;
  const rows = db.all<{ target: string; type: string }>(
    `SELECT target, type FROM links WHERE source = ?1
     UNION ALL SELECT target, type FROM lineage WHERE source = ?1 AND NOT derived`,
    uid,
  );
  return (
    held.content === logged.revisions.at(-1)!.content &&
    (['project', 'tags', 'metadata', 'importance', 'sameAs'] as const).every(
      (field) => JSON.stringify(held[field]) === JSON.stringify(logged[field]),
    ) &&
    rows.length === links.size + lineage.size &&
    rows.every(({ target, type }) => (isLineage(type) ? lineage : links).get(target) === type)
  );
}
