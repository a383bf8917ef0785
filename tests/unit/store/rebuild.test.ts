import { describe, expect, test, vi } from 'vitest';
import { current } from '../../format-1/build';
import { Device } from '../../format-1/device';
import { expectNewsApplied } from '../../format-1/news';
import { databaseOf } from '../../format-1/open';
import { createReplica } from '../../support/replica';

type Replica = ReturnType<typeof createReplica>;

const TABLES = ['memories', 'links', 'lineage', 'marks', 'doubts', 'decisions', 'texts', 'vectors'];
const rowsOf = ({ db }: Replica) =>
  [...TABLES, 'vocabulary'].map((table) => db.all(`SELECT * FROM ${table} ORDER BY 1, 2`));

/** A store of several steps, with a chain that spans them. Nothing has fixed its numbers. */
async function filled() {
  const r = createReplica();
  const entries = Array.from({ length: 600 }, (_, n) => ({ content: `Queue ${n} is durable` }));
  for (const half of [0, 1]) await r.call('create_batch', { entries, project: `half${half}` });
  await r.call('update', { memory_id: 7, content: 'Queue seven is gone', tags: ['queues'] });
  await r.call('link', { from_id: 599, to_id: 1, edge_type: 'supersedes' });
  await r.call('link', { from_id: 2, to_id: 599, edge_type: 'supersedes' });
  await r.call('delete', { memory_id: 9 });
  await r.memora.catchUp();
  return r;
}

/** Opens the same database as a build of another version would have left it. */
function upgraded({ db, handle }: Replica) {
  db.setMeta('projection', '{"version":"other"}');
  db.exec(`DELETE FROM lineage; UPDATE memories SET superseded = number = 5, tags = '["stale"]';
    UPDATE texts SET fingerprint = ''`);
  return createReplica({ handle });
}

describe('a rebuild', { timeout: 60_000 }, () => {
  test('goes on after a kill or a full disk, and ends with the same rows, numbers and vectors', async () => {
    const r = await filled();
    const before = rowsOf(r);
    const first = upgraded(r).store.log.rebuild;
    expect(first.percent).toBe(0);
    first.step();
    expect(first.percent).toBe(41);

    const next = createReplica({ handle: r.handle });
    const { rebuild } = next.store.log;
    vi.spyOn(next.db, 'setMeta').mockImplementationOnce(() => {
      throw new Error('SQLITE_FULL');
    });
    await expect(next.call('stats')).rejects.toMatchObject({ code: 'storage_full' });
    expect(rebuild.percent).toBe(41);

    expect(await next.call('verify_integrity')).toMatchObject({ status: 'ok' });
    expect(rowsOf(next)).toEqual(before);
    expect(createReplica({ handle: r.handle }).store.log.rebuild.percent).toBeNull();
  });

  test('takes batches meanwhile, for memories that it has passed and for others', async () => {
    const r = await filled();
    const other = createReplica();
    other.store.log.receive([...r.store.log.batchesAfter({})]);
    const held = other.store.replication.batches.vector();
    await other.call('update', { memory_id: 1100, content: 'Changed meanwhile' });
    await other.call('delete', { memory_id: 2 });

    const next = upgraded(r);
    next.store.log.rebuild.step();
    next.store.log.receive([...other.store.log.batchesAfter(held)]);
    expect(await next.listed({ project: '*' })).toEqual(await other.listed({ project: '*' }));
    expect(await next.found('meanwhile', { project: '*' })).toContain(1100);
    expect(await next.call('verify_integrity')).toMatchObject({ status: 'ok' });
  });

  test('applies a batch that was of a newer format when it came', async () => {
    const [author, r] = [createReplica(), createReplica()];
    await author.add('Written by a later build');
    r.store.log.merge([...author.store.log.batchesAfter({})].map((batch) => ({ ...batch, v: 2 })));
    expect(await r.listed()).toEqual([]);
    // This build stands in for the one that reads that format.
    r.db.exec('UPDATE batches SET v = 1');
    expect(await upgraded(r).found('later build')).toEqual([1]);
  });

  test('keeps the vectors of the release', async () => {
    const device = new Device(current, 'reader', { database: databaseOf('behind.db.gz') });
    const vectors = () =>
      device.replica.db.all('SELECT uid, hash, data FROM vectors JOIN texts ON id = text_id');
    const before = vectors();
    await expectNewsApplied(device);
    expect(before.length).toBeGreaterThan(20);
    expect(vectors()).toEqual(before);
  });

  test('is not needed for a new store', () => {
    expect(createReplica().store.log.rebuild.percent).toBeNull();
  });
});
