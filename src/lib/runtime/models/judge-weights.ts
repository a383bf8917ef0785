/**
 * The judge's int8 weights. They are made once from the downloaded file, by a graph that holds the
 * adapter (`training/judge/recipe.py`), and kept in the Cache API.
 */
import { InferenceSession, type Tensor } from 'onnxruntime-web/webgpu';
import type { JudgeCard } from '../../model/ports';
import { JUDGE_CARD_PATH } from '../../shared/catalog';
import { PREPARED_CACHE } from './files';
import type { Device, Network, ReadFile } from './runner';
import { cutTable, lookUp } from './token-table';

const TOKEN_TABLE = 'deberta.embeddings.word_embeddings.weight';
const WIDTH = 384;
const GRAPHS: Record<Device, string> = {
  wasm: '/judge/judge.onnx',
  webgpu: '/judge/judge-webgpu.onnx',
};

type Parts = [weights: Blob, table: Blob];

/** Null once the weights were made and kept: that took memory which only a new worker is rid of. */
export async function judgeNetwork(
  device: Device,
  read: ReadFile,
  mayRestart: boolean,
): Promise<Network | null> {
  const { name } = JSON.parse(new TextDecoder().decode(await read(JUDGE_CARD_PATH))) as JudgeCard;
  const keys = [`/${name}/weights`, `/${name}/table`];
  let parts = await kept(keys).catch(() => undefined);
  if (!parts) {
    const made = await make(read);
    if ((await keep(keys, made)) && mayRestart) return null;
    parts = await bytesOf(made);
  }
  const [data, table] = parts as [Uint8Array, Uint8Array];
  return {
    graph: await read(GRAPHS[device]),
    weights: { path: 'prepared', data },
    words: (ids) => lookUp(table, WIDTH, ids),
  };
}

async function make(read: ReadFile): Promise<Parts> {
  const { table, rest } = cutTable(await read('model.safetensors'), TOKEN_TABLE);
  const recipe = await InferenceSession.create(await read('/judge/recipe.onnx'), {
    executionProviders: ['wasm'],
    graphOptimizationLevel: 'disabled',
    externalData: [{ path: 'model.safetensors', data: rest }],
  });
  const outputs: Record<string, Tensor> = await recipe.run({});
  const weights = recipe.outputNames.map((name) => outputs[name]!.data as Int8Array<ArrayBuffer>);
  await recipe.release();
  return [new Blob(weights), new Blob([table])];
}

async function kept(keys: string[]): Promise<Uint8Array[] | undefined> {
  const cache = await caches.open(PREPARED_CACHE);
  const held = await Promise.all(keys.map((key) => cache.match(key)));
  return held.every((response) => response !== undefined) ? bytesOf(held) : undefined;
}

/** False if there is no room. Every load then makes them again. */
async function keep(keys: string[], parts: Parts): Promise<boolean> {
  try {
    await caches.delete(PREPARED_CACHE);
    const cache = await caches.open(PREPARED_CACHE);
    await Promise.all(keys.map((key, index) => cache.put(key, new Response(parts[index]))));
    return true;
  } catch {
    return false;
  }
}

function bytesOf(parts: (Blob | Response)[]): Promise<Uint8Array[]> {
  return Promise.all(parts.map(async (part) => new Uint8Array(await part.arrayBuffer())));
}
