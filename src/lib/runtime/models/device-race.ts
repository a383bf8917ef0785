/** Times a model on WASM and on WebGPU, and checks that the two agree. */
import type { Remote } from 'comlink';
import { messageOf } from '../../shared/errors';
import type { Pair } from '../../model/ports';
import { cosine } from '../../store/indexes/vector-index';
import type { FileAccess } from './files';
import { HostedModel, type Form } from './hosted-model';
import type { ModelApi } from './model.worker';
import type { Race } from './races';

const PAIRS: Pair[] = [
  { stored: 'The nightly export runs at 02:30 UTC.', fact: 'The export now runs at 04:00 UTC.' },
  { stored: 'Staging listens on port 8443.', fact: 'Mira prefers small pull requests.' },
];
const WINDOW = 192;
const TIMING_MS = 1_500;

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

/** The best time for one input. The runs that give the outputs also compile the shaders. */
function lap(form: Form, access: () => FileAccess): Promise<Lap> {
  const run = async (api: Remote<ModelApi>, pairs: Pair[]): Promise<Float32Array[]> => {
    if (form.spec.role === 'embedder') return api.embed(pairs.map(({ fact }) => fact));
    const pieces = pairs.map(({ stored, fact }) => ({ stored: [stored], fact: [fact] }));
    return (await api.classify(pieces, WINDOW)).map((verdict) =>
      Float32Array.from([...Object.values(verdict!.odds), verdict!.stored[0]!.update]),
    );
  };
  const model = new HostedModel(
    () => Promise.resolve([form]),
    access,
    () => undefined,
    0,
  );
  return model.use(async (api) => {
    const outputs = await run(api, PAIRS);
    let ms = Infinity;
    for (const end = performance.now() + TIMING_MS; performance.now() < end;) {
      const start = performance.now();
      await run(api, PAIRS.slice(0, 1));
      ms = Math.min(ms, performance.now() - start);
    }
    return { ms, outputs };
  });
}
