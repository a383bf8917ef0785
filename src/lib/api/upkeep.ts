import * as inputs from './inputs';
import { warningOf } from '../features/results/records';
import { embedAgain, verify } from '../features/upkeep/upkeep';
import { wholeStore } from './idle';
import { operation } from './operation';

const input = { project: inputs.anyProject };

export const rebuildEmbeddings = operation({
  name: 'memory_rebuild_embeddings',
  description:
    'Embed every memory of the whole store again. Until a memory has its new vector, it is found by keyword only.',
  effect: 'writes',
  audience: 'all',
  input,
  idle: wholeStore,
  run: (_, call) => embedAgain(call),
});

export const rebuildCrossrefs = operation({
  name: 'memory_rebuild_crossrefs',
  description:
    'Find every current memory’s nearest neighbours again, for duplicates and clusters. Links and chains are untouched.',
  effect: 'writes',
  audience: 'all',
  input,
  idle: wholeStore,
  async run(_, { store: { pairs }, checkCancelled }) {
    pairs.clear();
    const warnings = await pairs.catchUp(checkCancelled);
    return { updated: pairs.count, ...warningOf(warnings) };
  },
});

export const verifyIntegrity = operation({
  name: 'memory_verify_integrity',
  description:
    'Run SQLite’s integrity check, compare every memory and its links with the change log, and check the indexes.',
  effect: 'reads',
  audience: 'all',
  input,
  idle: wholeStore,
  run: (_, call) => verify(call),
});
