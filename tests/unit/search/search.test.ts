import { describe, expect, it, vi } from 'vitest';
import { createReplica } from '../../support/replica';

const HOUR = 3_600_000;

/** Stores the texts hours apart, so that none is another's context. `top` gives texts back. */
async function storeOf(texts: string[], { apart = 2 * HOUR, embedder = true } = {}) {
  const replica = createReplica();
  replica.models.available = embedder;
  for (const text of texts) {
    await replica.add(text);
    replica.clock.now += apart;
  }
  const search = (query: string, args = {}) =>
    replica.call('hybrid_search', { query, content_mode: 'full', ...args }, { caller: 'script' });
  const top = async (query: string, args = {}): Promise<string[]> =>
    (await search(query, args)).results.map(({ memory }) => memory.content);
  return { ...replica, search, top };
}

const ANSWERS = {
  "don't": "Don't run migrations on Fridays.",
  'PROJ-1234': 'The flaky upload is tracked as PROJ-1234.',
  'src/a/b.ts': 'Retries live in src/a/b.ts.',
  'C++': 'The mesher is written in C++.',
  'C#': 'The installer is written in C#.',
  NOT: 'The column is NOT NULL.',
  'a:b': 'Ratios are written as a:b here.',
  Größe: 'Die Groesse, besser: Grösse, der Anhänge ist begrenzt.',
  Schicht: 'Der Schichtplan kommt donnerstags.',
  Rechnungsnummer: 'Jede Rechnung wird archiviert.',
  сессии: 'Сессии хранятся в базе.',
  очередь: 'Очередью управляет брокер.',
  数据库: '我们的数据库每晚备份。',
  認証: 'ログインには二段階認証を使う。',
  fetchInvoice: '请调用fetchInvoice获取发票。',
  'OPS-77': '障害はOPS-77で追跡する。',
  throttle: 'Call applyThrottleWindow before sending.',
  ThrottleWindow: 'Call applyThrottleWindow before sending.',
  idle_timeout: 'Set pool_idle_timeout_ms to 900.',
  '9fceb02': 'The leak came with 9fceb02d0ae598e95dc970b74767f19372d61af8.',
  '--no-verify': 'Never push with --no-verify.',
  postgres: 'Reports read from PostgreSQL.',
  kuberentes: 'The cluster runs Kubernetes.',
  authentciation: 'Authentication goes through the gateway.',
  databses: 'Both databases are replicated.',
};
const DECOYS = [
  'PROJ-12345 and PROJ-123 are closed; 1234 was a PROJ typo.',
  'See src/b/a.ts and src/a/b.tsx.',
  'The driver is written in C.',
  'Verify, verify: no shortcuts.',
];

describe.each([true, false])('queries, with an embedder: %s', async (embedder) => {
  const store = await storeOf([...new Set(Object.values(ANSWERS)), ...DECOYS], { embedder });

  it.each(Object.entries(ANSWERS))('%s finds its memory first', async (query, answer) => {
    expect((await store.top(query))[0]).toBe(answer);
  });

  it.each([
    '"',
    '""',
    '*',
    'NEAR(',
    'x AND',
    '-',
    '^a',
    '{content}: x',
    "'; --",
    '\\',
    '%',
    '😀',
    'a\0b',
    '_',
    '\u0301',
    '$1',
    'a\\b',
    'x'.repeat(9_000),
    'ab-'.repeat(3_000),
    'since 1 May 0001',
  ])('takes odd query %# as text', async (query) => {
    const scores = (await store.search(query)).results.map(({ score }) => score);
    expect(scores).toEqual([...scores].sort((a, b) => b - a));
    expect(scores.filter((score) => !(score > 0))).toEqual([]);
  });
});

describe('identifiers', () => {
  it('win over texts that hold every other word of the query', async () => {
    const { top } = await storeOf([
      'BUG-4711: the clock.',
      'Why the nightly export failed: BUG-4712.',
      'Why the nightly export failed: BUG-47110.',
    ]);
    expect((await top('why the nightly export failed BUG-4711'))[0]).toBe('BUG-4711: the clock.');
  });

  it('prefer the name itself to a longer one', async () => {
    const { top } = await storeOf([
      'We pinned the parser at 1.2 after a long debate.',
      '1.2.3 parser',
    ]);
    expect((await top('parser 1.2'))[0]).toContain('pinned');
  });

  it('are only a topic when many texts hold them', async () => {
    const many = Array.from({ length: 12 }, (_, index) => `Node.js note ${'abcdefghijkl'[index]}`);
    const { top } = await storeOf([...many, 'heap limit raised']);
    expect((await top('Node.js heap limit'))[0]).toBe('heap limit raised');
  });
});

describe('keywords', () => {
  it('correct a typo to a word that was stored after the last search', async () => {
    const { top, add } = await storeOf(['Logs are kept for a week.'], { embedder: false });
    expect(await top('grafna')).toEqual([]);
    await add('Dashboards are in Grafana.');
    expect(await top('grafna')).toEqual(['Dashboards are in Grafana.']);
  });

  it('leave a known word and a number as they are', async () => {
    const { top } = await storeOf(['the broker', 'broken build 70110'], { embedder: false });
    expect(await top('broker')).toEqual(['the broker']);
    expect(await top('70111')).toEqual([]);
  });

  it('know a tag that was added to an old memory', async () => {
    const { top, call } = await storeOf(['the blue host', 'the billion rows'], { embedder: false });
    await top('host');
    await call('update', { memory_id: 1, tags: ['billian'] });
    expect(await top('billian')).toEqual(['the blue host']);
  });

  it('weigh a word by its rarity in the project, whatever other projects hold', async () => {
    const { top, call } = await storeOf([
      'kafka topic',
      'retry rule',
      'retry limit',
      'retry delay',
    ]);
    const entries = Array.from({ length: 50 }, (_, index) => ({ content: `kafka ${index}` }));
    await call('create_batch', { project: 'other', entries });
    expect((await top('kafka retry', { semantic_weight: 0 }))[0]).toBe('kafka topic');
  });
});

it('scores no keywords for a search by meaning alone, unless there is no embedder', async () => {
  const { top, store, models } = await storeOf(['The vault key rotates.', 'Reports are weekly.']);
  const scored = vi.spyOn(store.keywords, 'saturations');
  expect((await top('vault key', { semantic_weight: 1 }))[0]).toBe('The vault key rotates.');
  expect(scored).not.toHaveBeenCalled();
  models.available = false;
  expect(await top('vault key', { semantic_weight: 1 })).toEqual(['The vault key rotates.']);
});

it('finds the last paragraph of a long memory', async () => {
  const long = `${'Some talk about planning and the roadmap went on here.\n\n'.repeat(300)}The vault key rotates quarterly.`;
  const { top } = await storeOf([
    long,
    'The office key is at reception.',
    'Reports are quarterly.',
  ]);
  expect((await top('when the vault key rotates'))[0]).toBe(long);
});

it('filters before it cuts, and pages without gaps or repeats', async () => {
  const { call, add, found } = createReplica();
  const wanted = await add('An old remark that mentions a deploy of JOB-1 among much else.', {
    tags: ['rare'],
  });
  const entries = Array.from({ length: 400 }, (_, index) => ({
    content: `deploy JOB-1 ${'x '.repeat(index % 9)}`,
  }));
  await call('create_batch', { entries });
  expect(await found('deploy JOB-1', { tags_any: ['rare'], limit: 1 })).toEqual([wanted]);

  const pages = [
    await found('deploy', { limit: 30 }),
    await found('deploy', { limit: 30, offset: 30 }),
  ];
  expect(pages.flat()).toEqual(await found('deploy', { limit: 60 }));
});

describe('dates', () => {
  it('favour what was written then', async () => {
    const texts = ['We chose tabs.', 'We chose pnpm.', 'We chose Vite.'];
    const { top, clock } = await storeOf(texts, { apart: 7 * 24 * HOUR });
    expect((await top('what we chose on 8 March'))[0]).toBe('We chose pnpm.');
    clock.now = Date.parse('2026-03-16T09:00Z');
    expect((await top('what we chose yesterday'))[0]).toBe('We chose Vite.');
    expect((await top('what we chose on 2026-03-01', { as_of: '2026-03-10' }))[0]).toBe(texts[0]);
  });

  it.each([
    '2025-05-08',
    '2025-05-08T14:30Z',
    '8 May, 2025',
    'May 8th, 2025',
    '08.05.2025',
    '8. Mai 2025',
    '2025年5月8日',
  ])('favour a text that says %s', async (date) => {
    const { top } = await storeOf(
      [
        `Outage of ${date}.`,
        'Outage of 2025-08-05, at noon.',
        'Outage of 8 May 2024, at noon.',
        'Outage of the mail server, at noon.',
      ],
      { embedder: false },
    );
    for (const query of ['outage on May 8, 2025', 'outage 2025-05-08'])
      expect((await top(query))[0]).toBe(`Outage of ${date}.`);
  });
});

describe('context', () => {
  const talk = [
    'Team chat, Monday, Ana: which venue hosts the offsite?',
    'Team chat, Monday, Ben: the old boathouse.',
    'Lunch is at noon.',
    'Tests use a fake clock.',
    'The venue for talks is room four, upstairs, behind the kitchen and past the lifts.',
  ];

  it('lifts the reply to a matching turn, but no unrelated neighbour', async () => {
    const { top } = await storeOf(talk, { apart: 1_000 });
    const hits = await top('venue hosts offsite');
    expect(hits).toEqual([talk[0], talk[1], talk[4]]);
  });

  it('ends with the sitting', async () => {
    const { top } = await storeOf(talk);
    expect(await top('venue hosts offsite')).toEqual([talk[0], talk[4]]);
  });

  it('lifts the section after a matching one in a stored document', async () => {
    const { call, top } = await storeOf([]);
    const content =
      '# Runbook\n\n## Alpha\n\nRollback starts here.\n\n## Beta\n\nPin one previous image.';
    await call('store_document', { document_key: 'runbook', content });
    expect((await top('rollback')).slice(0, 2)).toEqual([
      expect.stringContaining('Rollback starts'),
      expect.stringContaining('previous image'),
    ]);
  });

  it('lifts the next fragment of the same document only', async () => {
    const { call, found } = createReplica();
    const fragment = (content: string, document_key: string, ordinal: number) => ({
      content,
      metadata: { type: 'document_fragment', document_key, ordinal },
    });
    const entries = [
      fragment('Order more coffee.', 'office', 1),
      fragment('Rollback procedure', 'runbook', 2),
      fragment('Pin the previous image.', 'runbook', 3),
    ];
    const { memories } = await call('create_batch', { entries });
    expect(await found('rollback procedure')).toEqual([memories[1].id, memories[2].id]);
  });
});

describe('rerank', () => {
  const texts = [
    'cache size, as ever',
    'the cache has a size of 2 GB',
    'CACHE-9 was about eviction',
  ];
  const preferring =
    (word: string, meanwhile = async () => {}) =>
    async () => ({
      score: async (_: string, passages: string[]) => {
        await meanwhile();
        return passages.map((passage) => (passage.includes(word) ? 10 : -10));
      },
    });

  it('says so while the model is missing, and answers without it', async () => {
    const { search } = await storeOf(texts);
    const result = await search('cache size', { rerank: true });
    expect(result.warning).toMatch(/^Not reranked: the reranker/);
    expect(result.results).toEqual((await search('cache size')).results);
  });

  it('reorders only when asked, and leaves an identifier on top', async () => {
    const { top, models } = await storeOf(texts);
    Object.assign(models, { reranker: preferring('GB') });
    expect((await top('cache size'))[0]).toBe(texts[0]);
    expect((await top('cache size', { rerank: true }))[0]).toBe(texts[1]);
    expect((await top('size CACHE-9', { rerank: true }))[0]).toBe(texts[2]);
  });

  it('shows the model the matching passage of a long memory', async () => {
    const long = `${'Other matters came up at length.\n\n'.repeat(100)}The cache size is 2 GB.`;
    const { top, models } = await storeOf(['cache notes on size', long]);
    Object.assign(models, { reranker: preferring('GB') });
    expect((await top('cache size', { rerank: true }))[0]).toBe(long);
  });

  it('says so when the model fails, and answers without it', async () => {
    const { search, models } = await storeOf(texts);
    const failing = preferring('GB', () => Promise.reject(new Error('out of memory')));
    Object.assign(models, { reranker: failing });
    expect(await search('cache size', { rerank: true })).toEqual({
      ...(await search('cache size')),
      warning: 'Not reranked: the reranker failed (out of memory).',
    });
  });

  it('drops a hit that was deleted while the model ran', async () => {
    const { top, models, call } = await storeOf(texts);
    Object.assign(models, { reranker: preferring('GB', () => call('delete', { memory_id: 2 })) });
    expect(await top('cache size', { rerank: true })).toEqual([texts[0], texts[2]]);
  });
});
