import { describe, expect, test } from 'vitest';
import { estimateTokens } from '../../../src/lib/features/results/paging';
import { createReplica } from '../../support/replica';

const HOUR = 3_600_000;

/** #1 → #2 → #3, an hour apart from 12:00, and #4 beside them. */
async function withChain() {
  const r = createReplica();
  await r.add('Sessions live in files');
  for (const [text, old] of [
    ['Sessions live in Redis', 1],
    ['Sessions live in Postgres', 2],
  ] as const) {
    r.clock.now += HOUR;
    await r.absorb(text, { supersedes: [old] });
  }
  r.clock.now += HOUR;
  await r.add('Deploys happen on Fridays');
  return r;
}

describe('a memory', () => {
  test('comes back as stored, with the keys of the Python Memora', async () => {
    const r = createReplica();
    await r.add('  First\n\n\n\nSecond ', {
      tags: [' a ', 'a', 'b'],
      metadata: { section: 'x', tasks: ['do it'] },
    });
    expect((await r.call('get', { memory_id: 1 })).memory).toEqual({
      id: 1,
      kind: 'fact',
      content: 'First\n\nSecond',
      tags: ['a', 'b'],
      metadata: {
        section: 'x',
        hierarchy: { path: ['x'] },
        tasks: [{ title: 'do it', done: false }],
      },
      created_at: '2026-03-01 12:00:00',
      updated_at: null,
      importance: 1,
      importance_score: 1,
      project: 'demo',
      related: [],
    });
  });

  test('keeps its earlier text when updated, and patches its metadata', async () => {
    const r = createReplica();
    await r.add('The colour is teal', { metadata: { a: 1, b: 2 }, tags: ['old'] });
    await r.call('update', {
      memory_id: 1,
      content: 'The colour is plum',
      metadata: { a: null, c: 3 },
      tags: ['new'],
    });
    const { memory } = await r.call('get', { memory_id: 1, follow: 'full_history' });
    expect(memory).toMatchObject({
      content: 'The colour is plum',
      tags: ['new'],
      revisions: [{ content: 'The colour is teal' }],
    });
    expect(memory.metadata).toEqual({ b: 2, c: 3 });
    expect(await r.listed({ query: 'teal' })).toEqual([]);
    const replaced = await r.call('update', {
      memory_id: 1,
      metadata: { z: 1 },
      replace_metadata: true,
    });
    expect(replaced.memory.metadata).toEqual({ z: 1 });
  });

  test('goes to the trash and comes back, and its number is not reused', async () => {
    const r = createReplica();
    await r.add('Short-lived');
    expect(await r.call('delete', { memory_id: 1 })).toEqual({ status: 'deleted', id: 1 });
    await expect(r.call('get', { memory_id: 1 })).rejects.toMatchObject({
      code: 'not_found',
      message: expect.stringContaining('memory_restore'),
    });
    expect(await r.add('Another')).toBe(2);
    expect(await r.listed({ trashed: true })).toEqual([1]);
    await r.call('restore', { memory_id: 1 });
    expect(await r.listed()).toEqual([1, 2]);
  });

  test('records which memory a #number meant', async () => {
    const r = createReplica();
    await r.add('The base');
    await r.add('Builds on #1, not on #77');
    expect((await r.call('get', { memory_id: 2 })).memory.mentions).toEqual([
      { text: '#1', id: 1 },
    ]);
  });

  test('takes thousands of metadata keys, of any name, and stays in the agent’s project', async () => {
    const r = createReplica();
    await r.add('Well described', { metadata: { project: 'billing' } });
    const metadata = Object.fromEntries(Array.from({ length: 3_000 }, (_, n) => [`k${n}`, n]));
    await r.call('update', { memory_id: 1, metadata: { ...metadata, constructor: 'x' } });
    expect(await r.listed({ metadata_filters: { k2999: 2999, constructor: 'x' } })).toEqual([1]);
  });

  test('a batch is stored whole or not at all', async () => {
    const r = createReplica();
    const entries = [{ content: 'fine' }, { content: 'bad', metadata: { hierarchy: 5 } }];
    await expect(r.call('create_batch', { entries })).rejects.toThrow(
      'entries[1].metadata.hierarchy',
    );
    expect(await r.listed()).toEqual([]);
  });
});

describe('version chains', () => {
  test.each([
    ['active', [3, 4]],
    ['latest', [3, 4]],
    ['full_history', [1, 2, 3, 4]],
    ['all', [1, 2, 3, 4]],
  ])('a list with follow %s', async (follow, ids) => {
    expect(await (await withChain()).listed({ follow })).toEqual(ids);
  });

  test('a search for an old version', async () => {
    const r = await withChain();
    expect(await r.found('files', { follow: 'all', limit: 1 })).toEqual([1]);
    expect(await r.found('files', { follow: 'latest', limit: 1 })).toEqual([3]);
    expect(await r.found('files', { follow: 'full_history', limit: 1 })).toEqual([1, 2, 3]);
    expect(await r.found('files')).not.toContain(1);
  });

  test('get follows an old id, unless told not to', async () => {
    const r = await withChain();
    expect(await r.call('get', { memory_id: 1 })).toMatchObject({
      memory: { id: 3 },
      requested_id: 1,
    });
    expect((await r.call('get', { memory_id: 1, follow: 'all' })).memory).toMatchObject({
      id: 1,
      superseded_by: [3],
    });
    const { memory } = await r.call('get', { memory_id: 2, follow: 'full_history' });
    expect(memory.history.map(({ id }) => id)).toEqual([1, 2, 3]);
    await expect(r.call('get', { memory_id: 1, follow: 'active' })).rejects.toMatchObject({
      code: 'invalid_follow',
    });
  });

  test('deleting the head brings back the version before; deleting the middle does not', async () => {
    const r = await withChain();
    expect((await r.call('delete', { memory_id: 3 })).current).toMatchObject([{ id: 2 }]);
    await r.call('restore', { memory_id: 3 });
    await r.call('delete', { memory_id: 2 });
    expect(await r.listed()).toEqual([3, 4]);
  });

  test('a link cannot close a loop, and unlinking splits a chain', async () => {
    const r = await withChain();
    await expect(r.call('link', { from_id: 1, to_id: 3, edge_type: 'supersedes' })).rejects.toThrow(
      'already supersedes',
    );
    expect((await r.call('unlink', { from_id: 3, to_id: 2 })).removed).toHaveLength(2);
    expect(await r.listed()).toEqual([2, 3, 4]);
  });

  test('links show from both sides, and a contradiction shows on a hit', async () => {
    const r = await withChain();
    await r.call('link', { from_id: 4, to_id: 3, edge_type: 'implements' });
    expect((await r.call('related', { memory_id: 3 })).related).toContainEqual({
      id: 4,
      score: 1,
      edge_type: 'implemented_by',
    });
    await r.call('link', { from_id: 4, to_id: 3, edge_type: 'contradicts' });
    const { results } = await r.call('hybrid_search', {
      query: 'Postgres',
      fields: ['tags'],
      limit: 1,
    });
    expect(results).toEqual([
      { id: 3, tags: [], contradicted_by: [{ id: 4, preview: 'Deploys happen on Fridays' }] },
    ]);
    expect((await r.call('review')).items).toMatchObject([
      { kind: 'contradiction', memory_id: 4, match_id: 3 },
    ]);
  });
});

describe('as_of', () => {
  test.each([
    ['2026-03-01T11:59:59Z', []],
    ['2026-03-01 12:30:00', [1]],
    ['2026-03-01T15:30:00+02:00', [2]],
    ['2026-03-01T09:00-0500', [3]],
    ['2026-03-01', [3, 4]],
  ])('%s lists what was current then', async (as_of, ids) => {
    expect(await (await withChain()).listed({ as_of })).toEqual(ids);
  });

  test('a search finds the text, the tags and the deleted memories of that time', async () => {
    const r = createReplica();
    await r.add('The mascot is a walrus', { tags: ['then'] });
    r.clock.now += HOUR;
    await r.call('update', { memory_id: 1, content: 'The logo is blue', tags: ['now'] });
    await r.call('delete', { memory_id: 1 });
    const { results } = await r.call('hybrid_search', {
      query: 'walrus',
      as_of: '2026-03-01T12:30:00Z',
      tags_all: ['then'],
    });
    expect(results).toMatchObject([
      { memory: { id: 1, content_preview: 'The mascot is a walrus' } },
    ]);
    expect(await r.found('walrus')).toEqual([]);
  });
});

describe('filters', () => {
  async function filled() {
    const r = createReplica();
    await r.add('Äpfel 100% [ripe]', {
      tags: ['a', 'b'],
      metadata: { n: 1, "it's.odd": 'x', hierarchy: ['top', 'sub'] },
    });
    r.clock.now += 24 * HOUR;
    await r.add('Birnen', { tags: ['b'], metadata: { n: '1', on: true, list: [1, 2] } });
    r.clock.now += 24 * HOUR;
    await r.add('Kirschen');
    return r;
  }

  test.each([
    [{ tags_any: ['a', 'z'] }, [1]],
    [{ tags_all: ['a', 'b'] }, [1]],
    [{ tags_none: ['a'] }, [2, 3]],
    [{ metadata_filters: { n: 1 } }, [1]],
    [{ metadata_filters: { n: '1' } }, [2]],
    [{ metadata_filters: { on: true, list: [1, 2] } }, [2]],
    [{ metadata_filters: { "it's.odd": 'x' } }, [1]],
    [{ metadata_filters: { hierarchy: 'sub' } }, [1]],
    [{ metadata_filters: { hierarchy_path: ['sub'] } }, []],
    [{ date_from: '2026-03-02', date_to: '2026-03-02' }, [2]],
    [{ date_from: '2026-03-02T14:00:01+02:00' }, [3]],
    [{ date_from: '1d' }, [2, 3]],
    [{ query: 'äPFEL 100% [ripe]' }, [1]],
    [{ query: '*' }, []],
  ])('%j', async (filter, ids) => {
    expect(await (await filled()).listed(filter)).toEqual(ids);
  });

  test('a project sees its own and the global memories', async () => {
    const r = createReplica();
    for (const project of ['demo', 'global', 'other'])
      await r.add(`A note for ${project}`, { project });
    expect(await r.listed()).toEqual([1, 2]);
    expect(await r.listed({ project: 'other' })).toEqual([2, 3]);
    expect(await r.listed({ project: '*' })).toEqual([1, 2, 3]);
    expect((await r.found('note')).sort()).toEqual([1, 2]);
    expect((await r.call('get', { memory_id: 3 })).memory.project).toBe('other');
    expect(await r.call('stats')).toMatchObject({
      total_memories: 2,
      project_counts: { demo: 1, global: 1 },
    });
  });
});

describe('long results', () => {
  test('a list is paged by whole records, and the pages add up', async () => {
    const r = createReplica();
    const entries = Array.from({ length: 1000 }, (_, n) => ({
      content: `Note ${n} ${'filler '.repeat(20)}`,
    }));
    const created = await r.call('create_batch', { entries });
    expect(created.memories.map(({ id }) => id)).toEqual(entries.map((_, n) => n + 1));

    const ids = [];
    for (let offset = 0; offset !== undefined;) {
      const page = await r.call('list', { limit: -1, offset, content_mode: 'full' });
      expect(estimateTokens(page)).toBeLessThan(8_200);
      ids.push(...page.memories.map(({ id }) => id));
      offset = page.next_offset;
    }
    expect(ids).toEqual(entries.map((_, n) => 1000 - n));
  });

  test.each(['word ', '語😀'])(
    'a text of 50,000 characters of "%s" is read in parts',
    async (unit) => {
      const r = createReplica();
      const content = `${[...unit.repeat(50_000)].slice(0, 49_999).join('')}!`;
      await r.add(content);
      let read = '';
      for (let content_offset = 0; content_offset !== undefined;) {
        const part = await r.call('get', { memory_id: 1, content_offset });
        expect(estimateTokens(part)).toBeLessThan(8_200);
        read += part.memory.content;
        content_offset = part.content_offset;
      }
      expect(read).toBe(content);
      expect((await r.call('get', { memory_id: 1 }, { caller: 'script' })).memory.content).toBe(
        content,
      );
    },
  );
});
