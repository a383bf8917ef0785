/** A memory with thousands of links of every kind, put to each operation that can show it. */
import { beforeAll, expect, test } from 'vitest';
import { estimateTokens } from '../../../src/lib/features/results/paging';
import { LIMITS } from '../../../src/lib/shared/limits';
import { copyOf } from '../../support/sync';
import { createReplica } from '../../support/replica';

const EACH = 1_200;
const [HUB, OLD] = [1, 2];
const numbers = (from: number) => Array.from({ length: EACH }, (_, index) => from + index);
/** The first contradict the hub, or may replace it. All of them replaced `OLD`. The others it replaced. */
const [RIVALS, REPLACED] = [numbers(3), numbers(3 + EACH)];

let filled: ReturnType<typeof createReplica>;
const open = () => createReplica({ handle: copyOf(filled.handle) });

beforeAll(async () => {
  filled = createReplica();
  const change = (ends: number[], payload: object) => ({
    uids: ends.map((number) => `m${number}`),
    payload: JSON.stringify(payload),
  });
  const create = (number: number, content: string, mentions = {}) =>
    change([number], {
      kind: 'create',
      project: 'demo',
      content,
      tags: [],
      metadata: {},
      mentions,
      number,
    });
  const link = (from: number, to: number, there: string, back: string) => [
    change([from, to], { kind: 'link', type: there }),
    change([to, from], { kind: 'link', type: back }),
  ];
  const doubt = { suspected: 'update', confidence: 0.5, reason: 'unsure' };
  const changes = [
    create(
      HUB,
      `The gateway routes ${RIVALS.map((id) => `#${id}`).join(' ')}`,
      Object.fromEntries(RIVALS.map((id) => [id, `m${id}`])),
    ),
    create(OLD, 'The gateway had one route'),
    ...RIVALS.flatMap((id) => [
      create(id, `Route ${id} is new`),
      ...link(id, OLD, 'supersedes', 'superseded_by'),
      ...(id % 2
        ? link(id, HUB, 'contradicts', 'contradicts')
        : [change([id, HUB], { kind: 'doubt', doubt })]),
    ]),
    ...REPLACED.flatMap((id) => [
      create(id, `Route ${id} is old`),
      ...link(HUB, id, 'supersedes', 'superseded_by'),
    ]),
  ];
  const at = filled.clock.now;
  filled.store.log.merge([
    { v: 1, replica: 'other', seq: 1, hlc: at * 1000, at, request: 'all', tool: 'test', changes },
  ]);
}, 120_000);

test.each<[string, object]>([
  ['get', { memory_id: HUB }],
  ['get', { memory_id: HUB, follow: 'full_history' }],
  ['get', { memory_id: OLD, follow: 'all' }],
  ['related', { memory_id: HUB }],
  ['list', { query: 'gateway', follow: 'all' }],
  ['list', { query: 'gateway', follow: 'full_history', limit: -1 }],
  ['list_compact', { query: 'gateway' }],
  ['hybrid_search', { query: 'gateway', follow: 'full_history' }],
  ['digest', { topic: 'gateway', budget_chars: 1_000_000 }],
  ['context', { query: 'gateway', follow: 'all', budget_chars: 1_000_000 }],
  ['hierarchy', { query: 'gateway', include_root: true, compact: false }],
  ['review', { memory_id: HUB, limit: 1_000 }],
  ['review', { memory_id: HUB, verdict: 'related' }],
  ['export', {}],
  ['update', { memory_id: HUB, tags: ['routes'] }],
  ['boost', { memory_id: HUB }],
  ['merge', { source_id: RIVALS[1], target_id: HUB }],
  ['absorb', { facts: ['There are no routes'], supersedes: [OLD], dry_run: true }],
  ['delete', { memory_id: HUB }],
  ['delete_batch', { ids: [HUB] }],
])(
  '%s %j fits an agent’s page',
  async (tool, args) => {
    const answer = await open()
      .call(tool, args)
      .catch((error) =>
        error.code === 'invalid_input' && 'verdict' in args ? error.message : Promise.reject(error),
      );
    // The keys around the lists come on top.
    expect(estimateTokens(answer)).toBeLessThan(1.05 * LIMITS.resultTokens);
  },
  60_000,
);

test('what is cut says so, and the pages have every link once', async () => {
  const { call } = open();
  const linked = [...RIVALS.filter((id) => id % 2), ...REPLACED];
  const { memory } = await call('get', { memory_id: HUB });
  expect(memory).toMatchObject({
    more_related: `Call memory_related with offset: 100 for ${linked.length - 100} more.`,
    unlisted: { contradicted_by: EACH / 2 - 20, possibly_replaced_by: EACH / 2 - 20 },
    unlisted_mentions: EACH - 100,
  });
  const { related } = memory;
  for (let offset = 100; offset;) {
    const next = await call('related', { memory_id: HUB, offset });
    related.push(...next.related);
    offset = next.next_offset;
  }
  expect(related.map(({ id }) => id)).toEqual(linked);
  expect((await call('get', { memory_id: HUB }, { caller: 'script' })).memory.related).toEqual(
    related,
  );
}, 60_000);
