/** Checks and rebuilds what is derived from the log. */
import { MemoraError } from '../../shared/errors';
import { pause } from '../../shared/pause';
import { ANY } from '../../store/queries/conditions';
import type { Call } from '../call';
import { warningOf, type Warned } from '../results/records';

/** A rebuild waits this long for its vectors. The rest are made in the background. */
const REBUILD_WAIT_MS = 20_000;
const CHECKS_PER_PAUSE = 100;

export async function embedAgain(
  call: Call,
): Promise<{ updated: number; pending: number } & Warned> {
  const { store } = call;
  const { embeddings } = store;
  if (!(await store.models.embedder(embeddings.active)))
    throw new MemoraError(
      'llm_unavailable',
      `Nothing was changed: ${store.whyMissing('embedder')}`,
    );
  // As a write, this happens once however often the call is retried, and starts the background work.
  if (!call.written(0)) call.write(() => embeddings.clear(), 0);
  store.pairs.clear();

  const deadline = store.now() + REBUILD_WAIT_MS;
  while (store.now() < deadline && (await embeddings.step())) call.checkCancelled();
  const pending = embeddings.missing(embeddings.active).length;
  return {
    updated: store.present.count(ANY) - pending,
    pending,
    ...warningOf(pending > 0 ? ['The rest follow in the background: see memory_stats.'] : []),
  };
}

export async function verify(call: Call): Promise<{
  status: string;
  audit: Record<string, string | number | undefined>;
  remediation: string | null;
}> {
  const { integrity, embeddings, pairs } = call.store;
  const { integrity: integrity_check, badVectors: bad_vectors, ...found } = integrity.audit();
  const faults = {
    memories_without_text: found.memoriesWithoutText,
    texts_without_keywords: found.textsWithoutKeywords,
    memories_unlike_log: await countUnlikeLog(call),
  };
  const remediation =
    integrity_check !== 'ok' || Object.values(faults).some(Boolean)
      ? 'Run `memora doctor --repair`, which refills this browser’s database from the journal.'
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
    remediation,
  };
}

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
