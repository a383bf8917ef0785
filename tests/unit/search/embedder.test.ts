import { expect, it } from 'vitest';
import { createReplica } from '../../support/replica';

async function storeOf(count: number, text = (index: number) => `note number${index} of many`) {
  const replica = createReplica();
  const entries = Array.from({ length: count }, (_, index) => ({ content: text(index) }));
  await replica.call('create_batch', { entries });
  await replica.memora.catchUp();
  /** Fails unless the query's vector meets vectors of the same model. */
  const expectFound = async (query: string, id: number) => {
    const { results, warning } = await replica.call('semantic_search', { query });
    expect(warning).toBeUndefined();
    expect(results[0]).toMatchObject({ score: expect.closeTo(1, 2), memory: { id } });
  };
  return { ...replica, expectFound };
}

it('searches with the old embedder until the new one has embedded everything', async () => {
  const { models, store, db, call, add, expectFound } = await storeOf(100);
  const embedder = models.embedder.bind(models);
  let downloaded = false;
  models.embedder = async (id) => (id === 'words' || downloaded ? embedder(id) : null);
  models.chosenEmbedder = 'granite';

  expect(await store.embeddings.step()).toBe(false);
  expect((await call('stats')).pending).toBe(100);
  await expectFound('note number7 of many', 8);

  downloaded = true;
  let steps = 0;
  while (await store.embeddings.step()) {
    await expectFound('note number99 of many', 100);
    if (++steps === 2) await expectFound('written meanwhile', await add('written meanwhile'));
  }
  expect(steps).toBeGreaterThan(3);
  expect(db.column('SELECT DISTINCT model FROM vectors')).toEqual(['granite']);
  expect((await call('stats')).pending).toBe(0);
  await expectFound('written meanwhile', 101);
});

it('embeds a query again when the switch ends under it', async () => {
  const { models, memora, expectFound } = await storeOf(100);
  const embedder = models.embedder.bind(models);
  models.embedder = async (id) => {
    models.embedder = embedder;
    models.chosenEmbedder = 'granite';
    await memora.catchUp();
    return embedder(id);
  };
  await expectFound('note number7 of many', 8);
});

it('leaves an embedder that is no longer to be had at once, and searches meanwhile', async () => {
  const { models, store, db, call, expectFound } = await storeOf(100);
  db.run(`UPDATE vectors SET model = 'multilingual'`);
  db.setMeta('embedder', 'multilingual');
  store.embeddings.reset();
  const inJournal = [...store.embeddings.records()];
  const embedder = models.embedder.bind(models);
  let downloaded = false;
  models.embedder = async (id) => (id === 'granite' && downloaded ? embedder(id) : null);
  models.chosenEmbedder = 'granite';

  const early = await call('hybrid_search', { query: 'number7' });
  expect(early.results[0].memory.id).toBe(8);
  expect(early.warning).toContain('Keyword search only');
  expect((await call('stats')).pending).toBe(100);

  downloaded = true;
  while (await store.embeddings.step());
  store.embeddings.receive(inJournal);
  expect(db.column('SELECT DISTINCT model FROM vectors')).toEqual(['granite']);
  await expectFound('note number7 of many', 8);
});

it('suggests the multilingual embedder for a store that is mostly not English', async () => {
  const mixed = (german: number) => (index: number) =>
    index < german
      ? `Der Dienst ${index} läuft auf dem alten Server.`
      : `The service ${index} is on the old host.`;
  const suggestion = async ({ call }) => (await call('stats')).suggestion;

  const mostly = await storeOf(200, mixed(130));
  expect(await suggestion(mostly)).toContain('memora config embedder multilingual');
  mostly.models.chosenEmbedder = 'granite';
  expect(await suggestion(mostly)).toBeUndefined();
  expect(await suggestion(await storeOf(200, mixed(70)))).toBeUndefined();
  expect(await suggestion(await storeOf(3, mixed(3)))).toBeUndefined();
});
