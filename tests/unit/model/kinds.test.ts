import { describe, expect, test } from 'vitest';
import { kindOf } from '../../../src/lib/model/kind-of';
import { KINDS } from '../../../src/lib/model/kinds';
import { shownIn } from '../../../src/lib/store/queries/conditions';
import { createReplica } from '../../support/replica';

test.each([
  ['fact', 'Tokens are rejected after an hour', {}],
  ['decision', 'We chose Postgres', {}],
  ['decision', 'Postgres holds the orders', { tags: ['ADR'] }],
  ['rule', 'Always sign commits', {}],
  ['rule', 'Short subjects', { metadata: { type: 'feedback' } }],
  ['rejection', 'We tried Redis but it lost carts', { tags: ['decision'] }],
  ['rejection', 'Redis for carts', { metadata: { status: 'rejected' } }],
  ['status', 'CSV is done because it was easy', { tags: ['memora/status'] }],
  ['status', 'CSV is done', { metadata: { kind: 'status' } }],
  ['todo', 'Never use Redis again', { metadata: { type: 'todo' } }],
  ['fragment', 'We rejected Redis', { metadata: { type: 'document_fragment' } }],
])('a %s: %s %j', (kind, content, rest) => {
  expect(kindOf({ content, tags: [], metadata: {}, ...rest })).toBe(kind);
});

test('a query shows each kind where its row says', async () => {
  const r = createReplica();
  const rows = Object.values(KINDS);
  await r.call('import', {
    data: rows.map(({ type }, index) => ({ content: `Row ${index}`, metadata: { type } })),
  });
  for (const place of new Set(rows.flatMap((row) => row.shownIn))) {
    const expected = rows.flatMap((row, index) =>
      row.shownIn.includes(place) ? `Row ${index}` : [],
    );
    const shown = r.store.present.select(shownIn(place)).map(({ content }) => content);
    expect(shown.sort(), place).toEqual(expected);
  }
});

describe('absorb', () => {
  const [OLD, NEW] = ['The importer reads CSV', 'The importer now reads CSV and XML'];

  async function absorbed(label, older: string[], newer: string[]) {
    const r = createReplica();
    await r.absorb(OLD, { tags: older });
    r.models.rule(OLD, NEW, label);
    return { r, decision: await r.absorb(NEW, { tags: newer }) };
  }

  describe.each(['update', 'extension'])('on the judge’s %s', (label) => {
    test.each([
      [[], [], [2]],
      [['rule'], [], [2]],
      [['status'], [], [2]],
      [['status'], ['status'], [2]],
      [[], ['status'], [1, 2]],
      [['decision'], ['status'], [1, 2]],
      [['rule'], ['status'], [1, 2]],
      [['rejected'], [], [1, 2]],
    ])('%j, then %j, leaves %j', async (older, newer, current) => {
      expect(await (await absorbed(label, older, newer)).r.listed()).toEqual(current);
    });
  });

  test('quotes what a status may not retire, and the caller still can', async () => {
    const { r, decision } = await absorbed('update', [], ['status']);
    expect(decision.suspects).toEqual([{ id: 1, text: OLD }]);
    expect(decision.reason).toContain('a status retires no fact');
    await r.call('review', { memory_id: 2, outdated: [1] });
    expect(await r.listed()).toEqual([2]);
  });
});

test.each([
  ['blocked', 2],
  ['waiting', 2],
  [undefined, 2],
  ['wontfix', 0],
])('of two TODOs with the status %s, %i are open', async (status, open) => {
  const r = createReplica();
  const metadata = { type: 'todo', status };
  await r.add('Add an index', { metadata });
  await r.call('import', { data: [{ content: 'Drop the old table', metadata }] });
  const app = (tool: string, args = {}) => r.call('', args, { tool, caller: 'person' });
  expect((await r.call('context')).todos).toHaveLength(open);
  expect((await r.call('insights')).open_items.todos.count).toBe(open);
  expect((await app('app_overview')).work).toBe(open);
  const { cards } = await app('app_list', { kinds: ['todo'] });
  expect(cards.filter(({ work }) => !work.closed)).toHaveLength(open);
});
