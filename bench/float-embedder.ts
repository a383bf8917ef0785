/** The default embedder in Node, without the int8 rounding of stored vectors. */
import { existsSync, readFileSync } from 'node:fs';
import { Tokenizer } from '@huggingface/tokenizers';
import { InferenceSession, Tensor } from 'onnxruntime-web';
import { modelFilePath } from '../bridge/hub/downloads';
import { DEFAULT_EMBEDDER, specOf } from '../src/lib/shared/catalog';
import { DIMENSIONS } from '../src/lib/store/indexes/vector-index';

/** `window` is the most tokens of a text that are read. */
export async function floatEmbedder(
  models: string,
  window = Infinity,
): Promise<(text: string) => Promise<Float32Array>> {
  const spec = specOf(DEFAULT_EMBEDDER)!;
  const read = (ending: string): Buffer => {
    const file = spec.files.find(({ path }) => path.endsWith(ending))!;
    const place = modelFilePath(models, spec, file);
    if (!existsSync(place)) throw new Error(`${place} is missing. \`memora setup\` downloads it.`);
    return readFileSync(place);
  };
  const json = (name: string): object => JSON.parse(read(name).toString()) as object;
  const tokenizer = new Tokenizer(json('tokenizer.json'), json('tokenizer_config.json'));
  const session = await InferenceSession.create(read('.onnx'));
  return async (text) => {
    const ids = (tokenizer.encode(text) as { ids: number[] }).ids.slice(0, window);
    const tensor = (values: number[]): Tensor =>
      new Tensor('int64', BigInt64Array.from(values, BigInt), [1, ids.length]);
    const { last_hidden_state: states } = await session.run({
      input_ids: tensor(ids),
      attention_mask: tensor(ids.map(() => 1)),
      token_type_ids: tensor(ids.map(() => 0)),
    });
    const sum = new Float32Array(DIMENSIONS);
    (states!.data as Float32Array).forEach((value, at) => (sum[at % DIMENSIONS]! += value));
    const length = Math.hypot(...sum);
    return sum.map((value) => value / length);
  };
}
