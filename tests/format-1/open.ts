/** The ways in which a build opens the fixtures. Each gives a device that holds the whole store. */
import { cpSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { gunzipSync } from 'node:zlib';
import { Bucket } from './bucket';
import type { Build } from './build';
import { Device } from './device';

export const FIXTURES = fileURLToPath(new URL('fixtures', import.meta.url));

export const textOf = (name: string) => readFileSync(join(FIXTURES, name), 'utf8');
export const databaseOf = (name: string) => gunzipSync(readFileSync(join(FIXTURES, name)));

export async function joined(build: Build, bucket: Bucket, name = 'reader') {
  const device = new Device(build, name);
  await device.connect(bucket, textOf('join-code.txt'));
  await device.sync();
  return device;
}

export const WAYS = {
  database: async (build: Build) =>
    new Device(build, 'reader', { database: databaseOf('memora.db.gz') }),

  /** As a browser is refilled. */
  async journal(build: Build) {
    const home = mkdtempSync(join(tmpdir(), 'memora-'));
    cpSync(join(FIXTURES, 'home'), home, { recursive: true });
    const ledger = new build.Ledger(home, () => {});
    try {
      if (ledger.refillDue) throw new Error('The journal is taken for incomplete.');
      const device = new Device(build, 'reader');
      device.store.log.receive([...ledger.after({})]);
      device.store.embeddings.receive(ledger.vectors.after(''));
      device.store.log.join(ledger.store, ledger.numberFloor);
      return device;
    } finally {
      ledger.close();
      rmSync(home, { recursive: true });
    }
  },

  async export(build: Build) {
    const device = new Device(build, 'reader');
    await device.import(textOf('memora-export.json'));
    return device;
  },

  snapshot(build: Build) {
    const bucket = Bucket.parse(textOf('bucket.json'));
    // Without them, a snapshot that cannot be read is not quietly passed over.
    for (const key of bucket.keys('memora/packs/')) bucket.objects.delete(key);
    return joined(build, bucket);
  },

  packs(build: Build) {
    const bucket = Bucket.parse(textOf('bucket.json'));
    for (const key of bucket.keys('memora/files/snapshot/')) bucket.objects.delete(key);
    return joined(build, bucket);
  },
};

/** A refusal is an answer too. */
export const ask = (device: Device, tool: string, args: unknown) =>
  device.call(tool, args).catch(({ error }) => ({ error }));
