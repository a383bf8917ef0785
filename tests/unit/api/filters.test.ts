import { describe, expect, test } from 'vitest';
import { createReplica } from '../../support/replica';

const [COMPOSED, COMBINED] = ['NFC', 'NFD'].map((form) => 'Malmö'.normalize(form));

describe('tags', () => {
  async function filled() {
    const r = createReplica();
    await r.add('Invoices go out by mail', { tags: ['billing', 'mail'] });
    await r.add('Refunds take a week', { tags: ['BILLING'] });
    // As an earlier build stored the string "ops, Mail".
    await r.add('The relay is watched', { tags: ['ops, Mail'] });
    await r.add('The office has moved', { tags: ['ΟΔΟΣ', 'a"b\\'] });
    return r;
  }

  test.each([
    [{ tags_any: 'billing,mail' }, [1, 2, 3]],
    [{ tags_any: ['billing,mail'] }, [1, 2, 3]],
    [{ tags_any: ['Billing'] }, [1, 2]],
    [{ tags_all: 'Billing, mail' }, [1]],
    [{ tags_all: ['ops, Mail'] }, [3]],
    [{ tags_none: 'billing,ops' }, [4]],
    [{ tags_any: ['οδος'] }, [4]],
    [{ tags_any: ['A"B\\'] }, [4]],
    [{ tags_any: ['bill'] }, []],
  ])('%j', async (filter, ids) => {
    const r = await filled();
    expect(await r.listed(filter)).toEqual(ids);
    expect(await r.listed({ ...filter, as_of: '2026-03-02' })).toEqual(ids);
    expect((await r.found('Invoices refunds relay office', filter)).sort()).toEqual(ids);
  });

  test('a write splits one string at its commas, and keeps a list as it is', async () => {
    const r = createReplica();
    const tagsOf = async (tool, args) => (await r.call(tool, args)).memory.tags;
    expect(await tagsOf('create', { content: 'One', tags: 'Billing, mail,' })).toEqual([
      'Billing',
      'mail',
    ]);
    expect(await tagsOf('update', { memory_id: 1, tags: ['Smith, J.'] })).toEqual(['Smith, J.']);
    await expect(r.call('update', { memory_id: 1, tags: '' })).rejects.toThrow('tags[0]');
    await r.call('absorb', { facts: 'We ship on Monday, not on Friday', tags: 'a,b' });
    expect((await r.call('get', { memory_id: 2, fields: 'content, tags' })).memory).toEqual({
      id: 2,
      content: 'We ship on Monday, not on Friday',
      tags: ['a', 'b'],
    });
    expect((await r.call('delete_batch', { ids: '#1, 2' })).deleted_ids).toEqual([1, 2]);
  });

  test('events and the check of tags ignore case too', async () => {
    const r = createReplica();
    await r.add('The build is green', { tags: ['Shared-Cache', 'CI'] });
    expect((await r.call('events_poll', { tags_filter: 'ci,cd' })).count).toBe(1);
    expect((await r.call('validate_tags', { allowed: 'ci,shared-cache' })).invalid).toEqual([]);
  });
});

test.each([
  [COMBINED, COMPOSED],
  [COMPOSED, COMBINED],
])('what is stored as %j is found by %j', async (stored, asked) => {
  const r = createReplica();
  await r.add(`The office in ${stored} closes`);
  await r.add('Tagged', { tags: [stored] });
  await r.add('Described', { metadata: { city: stored, [stored]: 1, section: stored } });
  await r.call('store_document', { document_key: stored, content: 'Text', project: 'other' });

  expect(await r.listed({ query: asked.toUpperCase() })).toEqual([1, 2, 3]);
  expect(await r.listed({ query: `office ${asked}` })).toEqual([1]);
  expect(await r.listed({ tags_any: [asked] })).toEqual([2]);
  for (const filter of [
    { city: asked },
    { [asked]: 1 },
    { hierarchy: asked },
    { hierarchy: [asked] },
  ])
    expect(await r.listed({ metadata_filters: filter })).toEqual([3]);
  expect((await r.found(asked, { semantic_weight: 0 })).sort()).toEqual([1, 2]);
  expect((await r.call('get_document', { document_key: asked, project: 'other' })).version).toBe(1);
  expect((await r.call('get', { memory_id: 1 })).memory.content).toContain(stored);
});

describe('metadata', () => {
  async function filled() {
    const r = createReplica();
    await r.add('One', { metadata: { level: 2, due: '2026-04-01', owners: ['mira', 'jo'] } });
    await r.add('Two', { metadata: { level: 3, due: '2026-06-01', owners: 'jo' } });
    await r.add('Three', { metadata: { level: 4.5, owners: [], host: { name: 'a', port: 1 } } });
    await r.add('Four', { metadata: { level: 'high', owners: '["jo"]' } });
    return r;
  }

  test.each([
    [{ level: { gte: 3 } }, [2, 3]],
    [{ level: { $gt: 2, $lt: 4.5 } }, [2]],
    [{ level: { lte: 2 } }, [1]],
    [{ due: { lt: '2026-05' } }, [1]],
    [{ level: [2, 'high'] }, [1, 4]],
    [{ level: { in: [3, 4.5] } }, [2, 3]],
    [{ level: { ne: 3 } }, [1, 3, 4]],
    [{ due: { ne: null } }, [1, 2]],
    [{ due: null }, [3, 4]],
    [{ due: ['2026-04-01', null] }, [1, 3, 4]],
    [{ owners: 'jo' }, [1, 2]],
    [{ owners: ['mira', 'jo'] }, [1, 2]],
    [{ owners: { eq: ['mira', 'jo'] } }, [1]],
    [{ owners: { eq: ['jo'] } }, []],
    [{ owners: [] }, [3]],
    [{ host: { port: 1, name: 'a' } }, [3]],
    [{ host: { port: 2, name: 'a' } }, []],
  ])('%j', async (metadata_filters, ids) => {
    expect(await (await filled()).listed({ metadata_filters })).toEqual(ids);
  });

  test.each([
    [
      { level: { min: 3 } },
      '"min" is not an operator. Give a value, a list of values, or an object with some of eq, ne',
    ],
    [{ level: { gte: 3, near: 4 } }, '"near" is not an operator'],
    [{ level: { gte: [3] } }, 'metadata_filters.level: can only be above or below'],
    [{ hierarchy: { in: ['a'] } }, 'must be a segment'],
  ])('%j is refused', async (metadata_filters, message) => {
    await expect((await filled()).listed({ metadata_filters })).rejects.toMatchObject({
      code: 'invalid_filters',
      message: expect.stringContaining(message),
    });
  });
});
