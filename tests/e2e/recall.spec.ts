import { awaitReranker, storeAll } from '../../bench/eval/retrieval';
import { expect, test } from '../support/fixtures';

const LONG = `${'The planning meeting went through the roadmap, hiring and the budget once more.\n\n'.repeat(40)}Signing certificates are renewed every October by the release manager.`;

const ANSWERS = {
  'where do we keep logins': 'Sessions are stored in Postgres.',
  "don't": "Don't run migrations on Fridays.",
  'PROJ-1234': 'The flaky upload is tracked as PROJ-1234.',
  'src/a/b.ts': 'Retries live in src/a/b.ts.',
  'C++': 'The mesher is written in C++.',
  ThrottleWindow: 'Call applyThrottleWindow before sending.',
  'kuberentes verison': 'The cluster runs Kubernetes 1.30.',
  'outage on May 8, 2025': 'The outage of 2025-05-08 came from a full disk.',
  'Wann kommt die Schicht?': 'Der Schichtplan kommt donnerstags.',
  сессия: 'Сессии истекают через час.',
  数据库: '我们的数据库每晚备份。',
  認証: 'ログインには二段階認証を使う。',
  fetchInvoice: '请调用fetchInvoice获取发票。',
  'who renews the certs': LONG,
};
const DECOYS = [
  'The flaky download is tracked as PROJ-1243.',
  'Retries used to live in src/b/a.ts.',
  'The driver is written in C.',
  'The outage of 2025-08-05 came from DNS.',
  'Очередью управляет брокер.',
  '缓存在一小时后过期。',
];

test('the real models find each kind of query, with and without the reranker', async ({ home }) => {
  const agent = await home.agent();
  const answers = Object.values(ANSWERS);
  const ids = await storeAll(agent, 'demo', [...answers, ...DECOYS]);
  const search = (query: string, rerank: boolean) =>
    agent.call('memory_hybrid_search', { query, rerank, limit: 3 });

  for (const [index, query] of Object.keys(ANSWERS).entries())
    expect((await search(query, false)).results[0].memory.id, query).toBe(ids[index]);

  await awaitReranker(agent);
  for (const query of ['who renews the certs', 'PROJ-1234']) {
    const [plain, reranked] = [await search(query, false), await search(query, true)];
    expect(reranked.warning).toBeUndefined();
    expect(reranked.results[0].memory.id, query).toBe(plain.results[0].memory.id);
    // Only a model that tells the answer from the rest widens its lead.
    const lead = ({ results }: typeof plain) => results[0].score - results[1].score;
    expect(lead(reranked), query).toBeGreaterThan(lead(plain) + 0.05);
  }
});
