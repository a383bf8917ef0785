/** How much of the exact top ten the int8 scan finds. The exact one is worked out here, in floats. */
import { readFileSync } from 'node:fs';
import { Tokenizer } from '@huggingface/tokenizers';
import { InferenceSession, Tensor } from 'onnxruntime-web';
import { modelFilePath } from '../bridge/hub/downloads';
import { cosine, DIMENSIONS } from '../src/lib/store/indexes/vector-index';
import { passages } from '../src/lib/text/passages';
import { DEFAULT_EMBEDDER, specOf } from '../src/lib/shared/catalog';
import { fill, question } from './corpus';
import { Home } from './home';

const [MEMORIES = 10_000, QUERIES = 500] = process.argv.slice(2).map(Number);
const TOP = 10;

async function floatEmbedder(models: string): Promise<(text: string) => Promise<Float32Array>> {
  const spec = specOf(DEFAULT_EMBEDDER)!;
  const read = (ending: string): Buffer => {
    const file = spec.files.find(({ path }) => path.endsWith(ending))!;
    return readFileSync(modelFilePath(models, spec, file));
  };
  const json = (name: string): object => JSON.parse(read(name).toString()) as object;
  const tokenizer = new Tokenizer(json('tokenizer.json'), json('tokenizer_config.json'));
  const session = await InferenceSession.create(read('.onnx'));
  return async (text) => {
    const { ids } = tokenizer.encode(text) as { ids: number[] };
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

const home = await Home.create();
try {
  const agent = await home.agent();
  await fill(agent, MEMORIES);
  const embed = await floatEmbedder(home.env.MEMORA_MODELS!);
  const listed = await home.run(['call', 'list', '{"limit": -1, "content_mode": "full"}']);
  const { memories } = JSON.parse(listed.stdout) as { memories: { id: number; content: string }[] };
  const vectors: [id: number, vector: Float32Array][] = [];
  for (const { id, content } of memories)
    for (const passage of passages(content)) vectors.push([id, await embed(passage)]);

  let found = 0;
  for (let index = 0; index < QUERIES; index++) {
    const query = question(index);
    const asked = await embed(query);
    const ranked = vectors
      .map(([id, vector]) => ({ id, score: cosine(asked, vector) }))
      .sort((a, b) => b.score - a.score);
    const exact = [...new Set(ranked.map(({ id }) => id))].slice(0, TOP);
    const { results } = await agent.call('memory_semantic_search', { query, top_k: TOP });
    found += results.filter(({ memory }) => exact.includes(memory.id)).length;
  }
  const share = ((100 * found) / (TOP * QUERIES)).toFixed(2);
  console.log(`Of the exact top ten, ${QUERIES} queries on ${memories.length} memories: ${share}%`);
} finally {
  await home.remove();
}
