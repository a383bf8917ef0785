/**
 * Models that run on int8 weights of our making. Those are made once from the downloaded file, by a
 * graph (`training/judge/recipe.py`, `training/export_granite.py`), and kept in the Cache API.
 */
import { InferenceSession, type Tensor } from 'onnxruntime-web/webgpu';
import type { JudgeCard } from '../../model/ports';
import { JUDGE_CARD_PATH, type ModelSpec } from '../../shared/catalog';
import { digest } from '../../shared/digest';
import { preparedCache } from './files';
import type { Device, Network, ReadFile } from './runner';
import { cutTable, TokenTable } from './token-table';
import { withoutImpliedMerges } from './tokenizer';

const WIDTH = 384;
const PARTS = ['weights', 'table', 'tokenizer'];

type Parts = [weights: Blob, table: Blob, tokenizer: Blob];

/** Null once the weights were made and kept: that took memory which only a new worker is rid of. */
export async function preparedNetwork(
  spec: ModelSpec,
  device: Device,
  read: ReadFile,
  mayRestart: boolean,
): Promise<Network | null> {
  const version = await versionOf(spec, read);
  const keys = PARTS.map((part) => `/${version}/${part}`);
  let parts = await kept(spec, keys).catch(() => undefined);
  if (!parts) {
    parts = await make(spec, read);
    if ((await keep(spec, keys, parts)) && mayRestart) return null;
  }
  const [weights, table, tokenizer] = parts;
  return {
    graph: await read(device === 'wasm' ? spec.graph! : spec.recipe!.gpuGraph),
    weights: { path: 'prepared', data: await bytesOf(weights) },
    tokenizer: await bytesOf(tokenizer),
    table: new TokenTable(table, WIDTH),
  };
}

/** The judge's recipe holds the adapter, and is too large to read at every load. */
async function versionOf({ role, recipe }: ModelSpec, read: ReadFile): Promise<string> {
  const text = new TextDecoder().decode(
    await read(role === 'judge' ? JUDGE_CARD_PATH : recipe!.graph),
  );
  return role === 'judge' ? (JSON.parse(text) as JudgeCard).name : digest(text);
}

async function make({ recipe }: ModelSpec, read: ReadFile): Promise<Parts> {
  const tokenizer = new Blob([withoutImpliedMerges(await read('tokenizer.json'))]);
  const { table, rest } = cutTable(await read('model.safetensors'), recipe!.tokenTable);
  const session = await InferenceSession.create(await read(recipe!.graph), {
    executionProviders: ['wasm'],
    graphOptimizationLevel: 'disabled',
    externalData: [{ path: 'model.safetensors', data: rest }],
  });
  const outputs: Record<string, Tensor> = await session.run({});
  const weights = session.outputNames.map((name) => outputs[name]!.data as Int8Array<ArrayBuffer>);
  await session.release();
  return [new Blob(weights), new Blob([table]), tokenizer];
}

async function kept(spec: ModelSpec, keys: string[]): Promise<Parts | undefined> {
  const cache = await caches.open(preparedCache(spec));
  const held = await Promise.all(keys.map(async (key) => (await cache.match(key))?.blob()));
  return held.every(Boolean) ? (held as Parts) : undefined;
}

/** False if there is no room. Every load then makes them again. */
async function keep(spec: ModelSpec, keys: string[], parts: Parts): Promise<boolean> {
  try {
    await caches.delete(preparedCache(spec));
    const cache = await caches.open(preparedCache(spec));
    await Promise.all(keys.map((key, index) => cache.put(key, new Response(parts[index]))));
    return true;
  } catch {
    return false;
  }
}

const bytesOf = async (blob: Blob): Promise<Uint8Array> => new Uint8Array(await blob.arrayBuffer());
