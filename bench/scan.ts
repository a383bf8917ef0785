/** How much of the exact top ten the int8 scan finds. The exact one is worked out here, in floats. */
import { cosine } from '../src/lib/store/indexes/vector-index';
import { passages } from '../src/lib/text/passages';
import { fill, question } from './corpus';
import { floatEmbedder } from './float-embedder';
import { Home } from './home';

const [MEMORIES = 10_000, QUERIES = 500] = process.argv.slice(2).map(Number);
const TOP = 10;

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
