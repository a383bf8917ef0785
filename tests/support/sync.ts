import type { HasJournal } from '../../src/lib/features/sync/outward-log';
import { Syncer } from '../../src/lib/features/sync/syncer';
import type { Cipher } from '../../src/lib/protocol/sync/cipher';
import type { Pack, Shelf } from '../../src/lib/protocol/sync/shelf';
import { Vault } from '../../src/lib/protocol/sync/vault';
import { createReplica, sqlite } from './replica';

/** For tests that run thousands of rounds. The contract suite holds it to what the real ones do. */
export class MemoryShelf implements Shelf {
  readonly stored = new Map<string, Pack[]>();
  readonly files = new Map<string, any>();

  async vector() {
    return Object.fromEntries([...this.stored].map(([name, packs]) => [name, packs.at(-1)!.last]));
  }
  async watch(known: string) {
    for (; ; await new Promise((resolve) => setTimeout(resolve, 20).unref())) {
      const vector = await this.vector();
      if (JSON.stringify(vector) !== known) return { stamp: JSON.stringify(vector), vector };
    }
  }
  async add(replica: string, pack: Pack) {
    const packs = this.stored.get(replica) ?? [];
    if (packs.some(({ first }) => first === pack.first)) return false;
    this.stored.set(
      replica,
      [...packs, pack].sort((a, b) => a.first - b.first),
    );
    return true;
  }
  async replace(replica: string, pack: Pack) {
    const packs = this.stored.get(replica)!;
    packs[packs.findIndex(({ first }) => first === pack.first)] = pack;
    return true;
  }
  async packs(replica: string, from: number, to: number) {
    const packs = this.stored.get(replica) ?? [];
    return packs.filter(({ first, last }) => last >= from && first <= to).slice(0, 3);
  }
  async getFile(name: string) {
    return this.files.get(name) ?? null;
  }
  async putFile(name: string, body) {
    this.files.set(name, body);
  }
  async deleteFile(name: string) {
    this.files.delete(name);
  }
  async listFiles(prefix: string) {
    return [...this.files.keys()].filter((name) => name.startsWith(prefix));
  }
}

/** A replica that syncs when told to. */
export function createDevice(
  shelf: Shelf,
  cipher: Cipher,
  { hasJournal = false as HasJournal, ...options } = {},
) {
  const replica = createReplica(options);
  const start = () =>
    new Syncer(replica.memora, new Vault(shelf, cipher), {
      vault: 'vault',
      hasJournal,
      confirm: async () => {},
      signal: { aborted: false },
    });
  const device = {
    ...replica,
    syncer: start(),
    sync: () => device.syncer.round(),
    restart: () => void (device.syncer = start()),
  };
  return device;
}

/** The database as a copied profile would hold it. */
export function copyOf(handle) {
  const { capi, wasm, oo1 } = sqlite;
  const bytes = capi.sqlite3_js_db_export(handle);
  const copy = new oo1.DB(':memory:');
  const flags = capi.SQLITE_DESERIALIZE_FREEONCLOSE | capi.SQLITE_DESERIALIZE_RESIZEABLE;
  const memory = wasm.allocFromTypedArray(bytes);
  capi.sqlite3_deserialize(copy, 'main', memory, bytes.length, bytes.length, flags);
  return copy;
}

/** Everything but numbers, which belong to a machine. */
export const contents = ({ db }) => ({
  memories: db.all(
    `SELECT m.uid, project, content, tags, metadata, trashed_at, superseded, same_as, importance, updated_at
     FROM memories m JOIN texts t ON t.id = text_id ORDER BY m.uid`,
  ),
  history: db.all('SELECT uid, content FROM texts ORDER BY uid, hash'),
  links: db.all('SELECT * FROM links ORDER BY source, target'),
  doubts: db.all('SELECT * FROM doubts ORDER BY newer, older'),
  decisions: db.all('SELECT * FROM decisions ORDER BY id'),
});

/** All that someone who has the secret could read in the cloud. */
export async function decrypted(vault: Vault) {
  const found: unknown[] = [];
  for (const [replica, last] of Object.entries(await vault.vector()))
    for await (const batches of vault.read(replica, 1, last)) found.push(...batches);
  for await (const part of (await vault.getSnapshot())?.parts() ?? []) found.push(part);
  return found;
}
