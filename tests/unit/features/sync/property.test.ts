import { expect, test } from 'vitest';
import { seeded } from '../../../../bench/random';
import { MemoraError } from '../../../../src/lib/shared/errors';
import { Cipher } from '../../../../src/lib/protocol/sync/cipher';
import { newSecret } from '../../../../src/lib/protocol/sync/secret';
import { Vault } from '../../../../src/lib/protocol/sync/vault';
import { contents, copyOf, createDevice, decrypted, MemoryShelf } from '../../../support/sync';

const SEEDS = Number(process.env.MEMORA_TEST_SEEDS ?? 200);
const STEPS = 50;
const YEARS = ['1999', '2026', '2026', '2031', '2400'];

const cipher = await Cipher.from(newSecret());
const seen = { memories: 0, purges: 0, forks: 0, doubts: 0, faults: 0 };

/** A link that is cut, loses replies, sends a request twice, and holds some back while others pass. */
function unreliable(shelf: MemoryShelf, link: { state: string }, random: () => number) {
  const cut = () => {
    seen.faults += 1;
    throw new MemoraError('sync_offline', 'cut');
  };
  return new Proxy(shelf, {
    get:
      (_, method) =>
      async (...args) => {
        const happens = (chance: number) => link.state === 'flaky' && random() < chance;
        if (link.state === 'down' || happens(0.03)) cut();
        while (happens(0.3)) await new Promise(setImmediate);
        if (happens(0.1)) await shelf[method](...args);
        const result = await shelf[method](...args);
        if (happens(0.05)) cut();
        if (method !== 'vector') return result;
        // Replicas are read in any order, so an edit can come before its memory.
        return Object.fromEntries(Object.entries(result).sort(() => random() - 0.5));
      },
  });
}

test.each(Array.from({ length: SEEDS }, (_, seed) => seed))(
  'replicas converge, seed %i',
  async (seed) => {
    const random = seeded(seed + 1);
    const pick = (list) => list[Math.floor(random() * list.length)];
    const shelf = new MemoryShelf();
    const add = (options = {}) => {
      const link = { state: 'flaky' };
      const start = `${pick(YEARS)}-01-01T00:00:00Z`;
      return Object.assign(
        createDevice(unreliable(shelf, link, random), cipher, { start, ...options }),
        { link },
      );
    };
    const devices = Array.from({ length: 3 + (seed % 2) }, () => add());
    const cutOff = (error) => expect(error.code, error.stack).toMatch(/sync_offline|sync_busy/);
    const created = new Set<string>();

    for (let step = 0; step < STEPS; step++) {
      const d = pick(devices);
      const ids = d.db.column('SELECT number FROM memories');
      const [memory_id, other] = [pick(ids), pick(ids)];
      d.clock.now += 1000;
      const together = () => Promise.all(devices.map((each) => each.sync().catch(cutOff)));
      await pick([
        () => d.add(`Note ${step}`),
        () => d.add(`Note ${step}`, { tags: ['a'] }),
        () => d.absorb(`Fact ${pick([1, 2, 3])}`),
        () => d.call('update', { memory_id, content: `Edit ${step}` }),
        () =>
          d.call('update', {
            memory_id,
            tags: [pick(['a', 'b'])],
            metadata: { [pick(['x', 'y'])]: step },
          }),
        () => d.call('link', { from_id: memory_id, to_id: other, edge_type: 'supersedes' }),
        () => d.call(pick(['link', 'unlink']), { from_id: memory_id, to_id: other }),
        () =>
          d.call('review', {
            memory_id,
            match_id: other,
            verdict: pick(['update', 'duplicate', 'new']),
          }),
        () => d.call(pick(['delete', 'restore']), { memory_id }),
        async () => random() < 0.5 && d.call('purge', { memory_id }, { caller: 'person' }),
        async () => (d.link.state = pick(['down', 'flaky', 'flaky'])),
        async () => (random() < 0.5 ? d.restart() : d.syncer.putSnapshot().catch(cutOff)),
        async () => devices.length < 5 && devices.push(add({ handle: copyOf(d.handle) })),
        () => d.sync().catch(cutOff),
        () => d.sync().catch(cutOff),
        together,
      ])().catch((error) => expect(error.code, error.stack).toMatch(/invalid_input|not_found/));
      for (const uid of d.db.column('SELECT uid FROM memories')) created.add(uid);
    }

    for (const d of devices) d.link.state = 'up';
    for (let moving = true; moving;) {
      moving = false;
      for (const d of devices) moving = Object.values(await d.sync()).some(Boolean) || moving;
    }
    const newcomer = createDevice(shelf, cipher);
    await newcomer.sync();

    const expected = contents(newcomer);
    for (const d of devices) expect(contents(d)).toEqual(expected);
    const purged = newcomer.db.column('SELECT uid FROM purged');
    expect([...expected.memories.map(({ uid }) => uid), ...purged].sort()).toEqual(
      [...created].sort(),
    );
    const batches: any[] = (await decrypted(new Vault(shelf, cipher))).flatMap(
      (item: any) => item.batches ?? item,
    );
    for (const { uids, payload } of batches.flatMap(({ changes }) => changes))
      if (uids.some((uid) => purged.includes(uid))) expect(payload).toBeNull();

    seen.memories += expected.memories.length;
    seen.purges += purged.length;
    seen.doubts += expected.doubts.length;
    for (const d of [...devices, newcomer]) {
      seen.forks += d.db.value(
        `SELECT count(*) FROM batches WHERE head -> '$.local.fork' NOT NULL`,
      )!;
      d.db.close();
    }
  },
);

test('the runs met every kind of trouble', () => {
  for (const count of Object.values(seen)) expect(count).toBeGreaterThan(SEEDS / 10);
});
