import fc from 'fast-check';
import { expect, test } from 'vitest';
import { eligible } from '../../../src/lib/search/follow';
import { readTextIds } from '../../../src/lib/store/indexes/scope-cache';
import { allOf, visibleTo } from '../../../src/lib/store/queries/conditions';
import { matching } from '../../../src/lib/store/queries/filters';
import { createReplica } from '../../support/replica';

const CONDITIONS = [
  allOf(visibleTo('demo'), eligible('active')),
  allOf(visibleTo('*'), eligible('all')),
  matching({ tags_any: ['hot'] }, 0),
];

test('kept lists equal those read afresh, through any writes and rollbacks', async () => {
  const steps = fc.array(fc.tuple(fc.nat(7), fc.nat(), fc.boolean()), { minLength: 25 });
  const property = fc.asyncProperty(steps, async (steps) => {
    const { store, db, call, add, clock } = createReplica();
    const ids = [await add('The first note')];
    for (const [kind, n, look] of steps) {
      const memory_id = ids[n % ids.length];
      clock.now += (n % 3) - 1;
      const actions = [
        async () => ids.push(await add(`Note ${n}`)),
        async () => ids.push(await add(`Other ${n}`, { project: 'other', tags: ['hot'] })),
        () => call('update', { memory_id, content: `Edited ${n}` }),
        () => call('update', { memory_id, tags: n % 2 ? ['hot'] : [] }),
        () => call('delete', { memory_id }),
        () => call('link', { from_id: ids.at(-1), to_id: memory_id, edge_type: 'supersedes' }),
        () => call('create_batch', { entries: Array(n % 150).fill({ content: 'Bulk' }) }),
        async () =>
          db.transaction(() => {
            db.run('DELETE FROM memories WHERE number = ?', memory_id);
            for (const condition of CONDITIONS) store.textIds(store.present, condition);
            throw new Error('rolled back');
          }),
      ];
      // Some steps are refused, such as an edit in the trash.
      await actions[kind]().catch(() => undefined);
      for (const condition of look ? CONDITIONS : [])
        expect(store.textIds(store.present, condition)).toEqual(
          readTextIds(store.present, condition),
        );
    }
  });
  await fc.assert(property, { numRuns: 12, seed: 1 });
}, 120_000);

test('an index read from the database scores as the one built while writing', async () => {
  const { store, add } = createReplica();
  await add('Sessions live in Postgres');
  await add(`${'The worker retries its uploads. '.repeat(80)}\n\nSessions expire daily.`);
  const query = (await store.embeddings.embed('sessions expire'))!;
  const before = store.embeddings.similarities(query);
  store.embeddings.reset();
  expect(before[2]).toBeGreaterThan(0);
  expect(store.embeddings.similarities(query)).toEqual(before);
});
