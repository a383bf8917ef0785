/** Times a model on WASM and on WebGPU, and checks that the two agree. */
import type { Remote } from 'comlink';
import { messageOf } from '../core/errors';
import { LABELS } from '../core/ports';
import { cosine } from '../core/search/vector-index';
import type { FileAccess } from './files';
import { HostedModel, type Form } from './hosted-model';
import type { ModelApi } from './model.worker';
import type { Race } from './races';

const TEXTS = [
  'Sessions are stored in Redis.',
  'We moved session storage from Redis to Postgres, because a restart logged everyone out.',
  'The nightly export runs at 02:30 UTC and writes to the reports bucket.',
  'The nightly export now runs at 04:00 UTC.',
  'Retrying the webhook in the handler was rejected: it doubled the invoices when the bank timed out.',
  'Mira prefers small pull requests.',
  'Staging listens on port 8443.',
];
const WINDOW = 192;
const ROUNDS = 3;

/** The two devices round differently: WASM multiplies in 8 bits. */
const MIN_COSINE = 0.97;
const MAX_PROBABILITY_GAP = 0.2;

interface Lap {
  ms: number;
  outputs: Float32Array[];
}

export async function race(wasm: Form, gpu: Form, access: () => FileAccess): Promise<Race> {
  const times: Race['times'] = {};
  try {
    const first = await lap(wasm, access);
    times.wasm = first.ms;
    const second = await lap(gpu, access);
    times.webgpu = second.ms;
    const agree = first.outputs.every((output, index) => {
      const other = second.outputs[index]!;
      return wasm.spec.role === 'embedder'
        ? cosine(output, other) >= MIN_COSINE
        : output.every((value, at) => Math.abs(value - other[at]!) <= MAX_PROBABILITY_GAP);
    });
    if (!agree) return { times, winner: 'wasm', problem: 'WebGPU gave other results than WASM' };
    return { times, winner: second.ms < first.ms ? 'webgpu' : 'wasm' };
  } catch (error) {
    return { times, winner: 'wasm', problem: messageOf(error) };
  }
}

/** The best round, for one input. The first also compiles the shaders. */
async function lap(form: Form, access: () => FileAccess): Promise<Lap> {
  const run = async (api: Remote<ModelApi>): Promise<Float32Array[]> => {
    if (form.spec.role === 'embedder') return api.embed(TEXTS);
    const pairs = TEXTS.map((fact, index) => ({ stored: TEXTS.at(index - 1)!, fact }));
    return (await api.classify(pairs, WINDOW)).map(({ probabilities }) =>
      Float32Array.from(LABELS, (label) => probabilities[label]),
    );
  };
  const model = new HostedModel(
    () => Promise.resolve([form]),
    access,
    () => undefined,
    0,
  );
  return model.use(async (api) => {
    const best: Lap = { ms: Infinity, outputs: [] };
    for (let round = 0; round < ROUNDS; round++) {
      const start = performance.now();
      best.outputs = await run(api);
      best.ms = Math.min(best.ms, (performance.now() - start) / TEXTS.length);
    }
    return best;
  });
}
