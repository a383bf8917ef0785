/** What every keeper of the log must do: the journal, the Worker on workerd, and a real S3 server. */
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach, describe, expect, test } from 'vitest';
import { Cloud } from '../../../bench/cloud';
import { Ledger } from '../../../bridge/hub/ledger';
import type { Batch } from '../../../src/lib/shared/batch';
import type { Backend } from '../../../src/lib/shared/backend';
import { randomSecret } from '../../../src/lib/protocol/handshake';
import { Cipher } from '../../../src/lib/protocol/sync/cipher';
import { S3Shelf } from '../../../src/lib/protocol/sync/s3-shelf';
import { newSecret } from '../../../src/lib/protocol/sync/secret';
import { Vault } from '../../../src/lib/protocol/sync/vault';
import { WorkerShelf } from '../../../src/lib/protocol/sync/worker-shelf';
import { newBucket, NO_S3, S3_SERVER } from '../../support/s3';
import { MemoryShelf } from '../../support/sync';

if (!S3_SERVER) process.stderr.write(`${NO_S3}\n`);

const cipher = await Cipher.from(newSecret());
const endings: (() => unknown)[] = [];
afterEach(async () => {
  for (const end of endings.splice(0)) await end();
});

/** The journal erases as it takes a purge, and its snapshot is its own files with the vector cache. */
function journal(home: string): Backend {
  const opened = <T>(work: (ledger: Ledger) => T) => {
    const ledger = new Ledger(home, () => {});
    try {
      return work(ledger);
    } finally {
      ledger.close();
    }
  };
  return {
    vector: async () => opened((ledger) => ledger.vector),
    append: async (batches) =>
      opened((ledger) => ledger.admit(batches, undefined).stored.length > 0),
    async *read(replica, from, to) {
      const following = opened((ledger) => [...ledger.after({ [replica]: from - 1 })]);
      yield following.filter((batch) => batch.replica === replica && batch.seq <= to);
    },
    erase: async () => opened((ledger) => ledger.tidy()),
    async putSnapshot(_, parts) {
      opened((ledger) => ledger.keepVectors([...parts].flatMap(({ vectors }) => vectors)));
      return true;
    },
    getSnapshot: async () =>
      opened((ledger) => {
        if (!ledger.vectors.exists) return null;
        const part = { batches: [...ledger.after({})], vectors: ledger.vectors.after('') };
        return {
          vector: ledger.vector,
          size: 0,
          purged: [],
          async *parts() {
            yield part;
          },
        };
      }),
  };
}

const KEEPERS: Record<string, () => Promise<Backend>> = {
  async journal() {
    const home = mkdtempSync(join(tmpdir(), 'memora-'));
    endings.push(() => rmSync(home, { recursive: true }));
    return journal(home);
  },
  async worker() {
    const cloud = await Cloud.start();
    endings.push(() => cloud.stop());
    const { url, token } = cloud;
    return new Vault(new WorkerShelf({ kind: 'worker', url, token }, { fetch }), cipher);
  },
  // Pages of two keys, so that every listing is paged.
  s3: async () => new Vault(new S3Shelf((await newBucket()).target, { fetch }, 2), cipher),
  memory: async () => new Vault(new MemoryShelf(), cipher),
};

const batch = (
  replica: string,
  seq: number,
  text = `ü "${replica}" ${seq} 🙂`,
  uid = `${replica}${seq}`,
): Batch => ({
  ...{ v: 1, replica, seq, hlc: seq, at: seq, request: randomSecret(), tool: 'test' },
  changes: [{ uids: [uid], payload: JSON.stringify({ text }) }],
});
const run = (replica: string, from: number, to: number) =>
  Array.from({ length: to - from + 1 }, (_, index) => batch(replica, from + index));

async function all<T>(items: AsyncIterable<T> | T[]) {
  const found: T[] = [];
  for await (const item of items) found.push(item);
  return found;
}
const read = async (log: Backend, replica, from, to) =>
  (await all(log.read(replica, from, to))).flat();
const noise = (bytes: number) => Array.from({ length: bytes / 24 }, randomSecret).join('');

for (const [name, open] of Object.entries(KEEPERS)) {
  describe.skipIf(name === 's3' && !S3_SERVER)(name, () => {
    test('gives back what follows a version vector, from within an upload too', async () => {
      const log = await open();
      expect(await log.vector()).toEqual({});
      const a = run('a', 1, 9);
      const ab = [{ ...batch('ab', 1), v: 7, unknownKey: [1] }];
      for (const batches of [a.slice(0, 4), ab, a.slice(4, 5), a.slice(5), run('c', 1, 1)])
        expect(await log.append(batches)).toBe(true);

      expect(await log.vector()).toEqual({ a: 9, ab: 1, c: 1 });
      expect(await read(log, 'ab', 1, 1)).toEqual(ab);
      for (const [from, to] of [
        [1, 9],
        [3, 7],
        [5, 5],
        [9, 9],
        [10, 9],
      ])
        expect(await read(log, 'a', from, to)).toEqual(a.slice(from - 1, to));
    });

    test('keeps the first of two uploads to one place, and reads many in order', async () => {
      const log = await open();
      const rivals = [run('a', 1, 1), run('a', 1, 1)];
      const taken = await Promise.all(rivals.map((batches) => log.append(batches)));
      expect([...taken].sort()).toEqual([false, true]);
      const first = rivals[taken.indexOf(true)];
      expect(await log.append(first)).toBe(false);

      const rest = run('a', 2, 55);
      for (const next of rest) await log.append([next]);
      expect(await read(log, 'a', 1, 55)).toEqual([...first, ...rest]);
    });

    test('keeps a large upload whole when several devices erase from it at once', async () => {
      const log = await open();
      const batches = [batch('a', 1, 'secret', 'x'), batch('a', 2, noise(96_000))];
      await log.append(batches);
      await log.append([{ ...batch('b', 1), changes: [], purges: ['x'] }]);
      await Promise.all([1, 2, 3, 4].map(() => log.erase([batches[0]], new Set(['x']))));
      expect(await read(log, 'a', 1, 2)).toEqual([
        { ...batches[0], changes: [{ uids: ['x'], payload: null }] },
        batches[1],
      ]);
    });

    test('keeps a snapshot, and erases a purged memory from it and from small and large batches', async () => {
      const log = await open();
      expect(await log.getSnapshot()).toBeNull();
      const batches = [
        batch('a', 1, 'secret', 'x'),
        batch('a', 2),
        batch('a', 3, `secret${noise(2_400_000)}`, 'x'),
      ];
      await log.append(batches.slice(0, 2));
      await log.append(batches.slice(2));
      const vectors = ['x', 'a2'].map((uid) => ({
        uid,
        hash: 'h',
        model: 'm',
        data: uid === 'x' ? 'secret' : 'AAAA',
      }));
      await log.putSnapshot({ vector: { a: 3 }, size: 5, purged: [] }, [
        { batches, vectors: [] },
        { batches: [], vectors },
      ]);
      const snapshot = (await log.getSnapshot())!;
      const parts = await all(snapshot.parts());
      expect(snapshot.vector).toEqual({ a: 3 });
      expect(parts.flatMap((part) => part.batches)).toEqual(batches);
      expect(parts.flatMap((part) => part.vectors)).toEqual(vectors);
      expect(await read(log, 'a', 1, 3)).toEqual(batches);

      await log.append([{ ...batch('b', 1), changes: [], purges: ['x'] }]);
      await log.erase([batches[0], batches[2]], new Set(['x']));
      const erased = (held) => ({ ...held, changes: [{ uids: ['x'], payload: null }] });
      expect(await read(log, 'a', 1, 3)).toEqual([
        erased(batches[0]),
        batches[1],
        erased(batches[2]),
      ]);
      expect(await log.vector()).toEqual({ a: 3, b: 1 });
      expect(JSON.stringify(await all((await log.getSnapshot())?.parts() ?? []))).not.toContain(
        'secret',
      );
    });
  });
}
