/** The default embedder in Node, with its vectors kept in a file between runs. */
import { appendFileSync, existsSync, mkdirSync, readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { PreTrainedTokenizer } from '@huggingface/transformers';
import { env, InferenceSession, Tensor } from 'onnxruntime-web';
import { readConfig } from '../../bridge/config';
import { modelFilePath } from '../../bridge/hub/downloads';
import type { Embedder } from '../../src/lib/model/ports';
import { CATALOG, DEFAULT_EMBEDDER } from '../../src/lib/shared/catalog';
import { digest } from '../../src/lib/shared/digest';

const CACHE = 'node_modules/.cache/warnings/vectors.txt';
const WINDOW = 256;

function modelFile(path: string): Buffer {
  const spec = CATALOG.find(({ id }) => id === DEFAULT_EMBEDDER)!;
  const place = modelFilePath(
    readConfig().models,
    spec,
    spec.files.find((file) => file.path === path)!,
  );
  if (!existsSync(place)) throw new Error(`${place} is missing. \`memora setup\` downloads it.`);
  return readFileSync(place);
}

export async function loadEmbedder(): Promise<Embedder> {
  env.wasm.numThreads = 1;
  const session = await InferenceSession.create(modelFile('onnx/model_quantized.onnx'));
  const json = (path: string): object => JSON.parse(modelFile(path).toString()) as object;
  const tokenizer = new PreTrainedTokenizer(json('tokenizer.json'), json('tokenizer_config.json'));

  async function compute(text: string): Promise<Float32Array> {
    const ids = tokenizer.encode(text).slice(0, WINDOW);
    const tensor = (values: number[]): Tensor =>
      new Tensor('int64', BigInt64Array.from(values, BigInt), [1, ids.length]);
    const { last_hidden_state: states } = await session.run({
      input_ids: tensor(ids),
      attention_mask: tensor(ids.map(() => 1)),
      token_type_ids: tensor(ids.map(() => 0)),
    });
    const sum = new Float32Array(states!.dims[2]!);
    (states!.data as Float32Array).forEach((value, at) => (sum[at % sum.length]! += value));
    const length = Math.hypot(...sum);
    return sum.map((value) => value / length);
  }

  mkdirSync(dirname(CACHE), { recursive: true });
  const lines = existsSync(CACHE) ? readFileSync(CACHE, 'utf8').trim().split('\n') : [];
  const known = new Map(lines.map((line) => line.split(' ') as [string, string]));
  async function vectorOf(text: string): Promise<Float32Array> {
    const key = digest(text);
    if (!known.has(key)) {
      known.set(key, Buffer.from((await compute(text)).buffer).toString('base64'));
      appendFileSync(CACHE, `${key} ${known.get(key)}\n`);
    }
    return new Float32Array(Uint8Array.from(Buffer.from(known.get(key)!, 'base64')).buffer);
  }
  return {
    id: DEFAULT_EMBEDDER,
    async embed(texts) {
      const vectors: Float32Array[] = [];
      for (const text of texts) vectors.push(await vectorOf(text));
      return vectors;
    },
  };
}
