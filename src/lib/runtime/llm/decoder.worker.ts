/** The worker of the WASM back end. Once it has failed, it is replaced. */
import { BertModel, env, PretrainedConfig, PreTrainedTokenizer } from '@huggingface/transformers';
import { expose } from 'comlink';
import script from 'onnxruntime-web/ort-wasm-simd-threaded.mjs?url';
import binary from 'onnxruntime-web/ort-wasm-simd-threaded.wasm?url';
import { specOf, type ModelSpec } from '../../shared/catalog';
import { readModelFile } from '../models/files';
import { Decoder } from './decoder';
import { fetchWeights } from './weights';
import { replyOf, type LanguageWorker } from './worker-api';

const MAX_THREADS = 8;

let decoder: Decoder | undefined;

async function load(spec: ModelSpec, context: number, bearer?: string): Promise<Decoder> {
  const read = (path: string): Promise<Uint8Array<ArrayBuffer>> =>
    readModelFile(
      spec,
      spec.files.find((file) => file.path === path)!,
      { bearer, keep: true },
    );
  const json = async (path: string): Promise<object> =>
    JSON.parse(new TextDecoder().decode(await read(path))) as object;
  const tokenizer = new PreTrainedTokenizer(
    await json('tokenizer.json'),
    await json('tokenizer_config.json'),
  );

  const wasm = env.backends.onnx.wasm!;
  wasm.wasmPaths = { mjs: script, wasm: binary };
  // Half of the cores stay free, so that a search never waits for an answer.
  wasm.numThreads = crossOriginIsolated
    ? Math.min(MAX_THREADS, Math.ceil(navigator.hardwareConcurrency / 2))
    : 1;
  env.useWasmCache = env.useBrowserCache = false;
  env.useCustomCache = true;
  env.customCache = {
    match: (key: string) =>
      key.endsWith('.onnx') ? fetch(spec.graph!) : Promise.resolve(undefined),
    put: () => Promise.resolve(),
  };
  // This class passes a graph's own inputs and outputs through, which is all that is needed.
  const model = await BertModel.from_pretrained(spec.repo, {
    config: new PretrainedConfig({ model_type: 'bert' }),
    device: 'wasm',
    dtype: 'fp32',
    session_options: {
      externalData: [{ path: 'model.safetensors', data: await read('model.safetensors') }],
    },
  });
  const { inputMetadata } = model.sessions.model as { inputMetadata: { shape: number[] }[] };
  return new Decoder(tokenizer, model, inputMetadata[1]!.shape.slice(1), context);
}

expose({
  load: ({ id, context }, bearer, onProgress) =>
    replyOf(async () => {
      const spec = specOf(id)!;
      await fetchWeights(spec, bearer, onProgress);
      onProgress(1);
      decoder = await load(spec, context, bearer);
    }),
  complete: (prompt, onText) => replyOf(() => decoder!.complete(prompt, onText)),
  interrupt() {
    if (decoder) decoder.interrupted = true;
  },
} satisfies LanguageWorker);
