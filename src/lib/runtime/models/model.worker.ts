/**
 * A worker for one model. Transformers.js fails every later run once one has failed, so a worker
 * that has thrown is replaced and never reused.
 */
import { env } from '@huggingface/transformers';
import { expose } from 'comlink';
import gpuScript from 'onnxruntime-web/ort-wasm-simd-threaded.asyncify.mjs?url';
import gpuBinary from 'onnxruntime-web/ort-wasm-simd-threaded.asyncify.wasm?url';
import cpuScript from 'onnxruntime-web/ort-wasm-simd-threaded.mjs?url';
import cpuBinary from 'onnxruntime-web/ort-wasm-simd-threaded.wasm?url';
import type { Pieces } from '../../model/ports';
import type { ModelSpec } from '../../shared/catalog';
import { readModelFile, type FileAccess } from './files';
import { preparedNetwork } from './prepared';
import { plainNetwork, Runner, type Device, type ReadFile } from './runner';

const MAX_THREADS = 4;

/** The runtime's threads spin while they wait for each other, so a search leaves cores to spare. */
function threads({ role }: ModelSpec): number {
  const cores = navigator.hardwareConcurrency / (role === 'embedder' ? 2 : 1);
  return crossOriginIsolated ? Math.max(1, Math.min(MAX_THREADS, Math.floor(cores))) : 1;
}

let runner: Runner;

const api = {
  /** False asks for a new worker, in which it will then load. */
  async load(
    spec: ModelSpec,
    device: Device,
    access: FileAccess,
    mayRestart: boolean,
  ): Promise<boolean> {
    const wasm = env.backends.onnx.wasm!;
    wasm.wasmPaths =
      device === 'webgpu'
        ? { mjs: gpuScript, wasm: gpuBinary }
        : { mjs: cpuScript, wasm: cpuBinary };
    wasm.numThreads = threads(spec);
    // Its cache would run the script from a blob, which the Content-Security-Policy forbids.
    env.useWasmCache = false;
    const read: ReadFile = async (path) => {
      const file = spec.files.find((candidate) => candidate.path === path);
      if (file) return readModelFile(spec, file, access);
      const response = await fetch(path);
      if (!response.ok) throw new Error(`the app lacks ${path}`);
      return new Uint8Array(await response.arrayBuffer());
    };
    const network = await (spec.recipe
      ? preparedNetwork(spec, device, read, mayRestart)
      : plainNetwork(spec, read));
    if (network) runner = await Runner.load(spec, device, read, network);
    return network !== null;
  },
  embed: (texts: string[]) => runner.embed(texts),
  classify: (pairs: Pieces[], window: number) => runner.classify(pairs, window),
  score: (query: string, passages: string[]) => runner.score(query, passages),
};

export type ModelApi = typeof api;

expose(api);
