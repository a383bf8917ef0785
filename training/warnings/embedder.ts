/** The default embedder in Node, with its vectors kept in a file between runs. */
import { appendFileSync, existsSync, mkdirSync, readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { env } from 'onnxruntime-web';
import { floatEmbedder } from '../../bench/float-embedder';
import { readConfig } from '../../bridge/config';
import type { Embedder } from '../../src/lib/model/ports';
import { DEFAULT_EMBEDDER } from '../../src/lib/shared/catalog';
import { digest } from '../../src/lib/shared/digest';

const CACHE = 'node_modules/.cache/warnings/vectors.txt';
const WINDOW = 256;

export async function loadEmbedder(): Promise<Embedder> {
  env.wasm.numThreads = 1;
  const compute = await floatEmbedder(readConfig().models, WINDOW);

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
