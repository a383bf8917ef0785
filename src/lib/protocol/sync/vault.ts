/** The log on a shelf, encrypted. Whatever is read back is checked against the place it was read from. */
import { MemoraError } from '../../shared/errors';
import { erase, type Batch, type VersionVector, type Place } from '../../shared/batch';
import {
  type Backend,
  type HeldBatches,
  type Snapshot,
  type SnapshotInfo,
  type SnapshotPart,
  DAMAGED,
} from '../../shared/backend';
import type { Span } from '../../shared/spans';
import { randomSecret } from '../handshake';
import { Cipher, newerVault, type Bytes } from './cipher';
import { inParallel } from './http';
import type { Pack, Shelf } from './shelf';

interface Manifest extends SnapshotInfo {
  names: string[];
  /** The parts of no snapshot that its maker found. They may have been on their way up, so the next deletes them. */
  strays?: string[];
}

interface Mark {
  format: number;
  id: string;
  /** The secrets that it had before. A device may use one until it notices the change. */
  former?: string[];
  leftover?: VersionVector;
}

type Opened<T> = { value: T; isOutdated: boolean } | undefined;

const FORMAT = 1;
const MARK = 'vault';
const SNAPSHOTS = 'snapshot/';
const MANIFEST = 'snapshot/manifest';
const BULKY_BYTES = 32_000;
const ERASE_ATTEMPTS = 5;

const labelOf = (replica: string, first: number, last: number): string =>
  `pack ${replica} ${first} ${last}`;

function damaged(what: string): MemoraError {
  return new MemoraError(
    DAMAGED,
    `In the cloud, ${what}. Nothing of it was used. Run \`memora sync repair\` on a device that has all your memories.`,
  );
}

const busy = (why: string): MemoraError => new MemoraError('sync_busy', why);

export class Vault implements Backend {
  leftover: VersionVector = {};

  #former: Cipher[] = [];
  /** No other part may be deleted. */
  #salvaged = new Set<string>();

  constructor(
    private readonly shelf: Shelf,
    private readonly cipher: Cipher,
  ) {}

  /** The id that the vault got when it was made, or null if there is none. Throws for another secret's. */
  async identify(): Promise<string | null> {
    const sealed = await this.shelf.getFile(MARK);
    if (!sealed) return null;
    const mark = await this.cipher.open<Mark>(MARK, sealed);
    if (!mark) {
      throw new MemoraError(
        'sync_wrong_secret',
        'The memories stored there are encrypted with another recovery secret, or it was changed. Nothing was changed. Run `memora sync invite` on a device that syncs with them, and `memora sync join CODE` here.',
      );
    }
    if (mark.format > FORMAT) throw newerVault();
    this.#former = await Promise.all((mark.former ?? []).map((secret) => Cipher.from(secret)));
    this.leftover = mark.leftover ?? {};
    return mark.id;
  }

  create(leftover: VersionVector = {}): Promise<void> {
    return this.#put(MARK, { format: FORMAT, id: randomSecret(), leftover } satisfies Mark);
  }

  /** Makes the vault of another secret this one's. Its new id has every device look it over afresh. */
  async takeOver(former: string): Promise<void> {
    const sealed = await this.shelf.getFile(MARK);
    const mark = sealed && (await (await Cipher.from(former)).open<Mark>(MARK, sealed));
    if (mark)
      await this.#put(MARK, {
        ...mark,
        id: randomSecret(),
        former: [former, ...(mark.former ?? [])],
      });
    if (!(await this.identify())) throw noVault();
  }

  /** Leaves nothing that a former secret opens. */
  async reseal(): Promise<void> {
    for (const [replica, last] of Object.entries(await this.vector())) {
      for (let from = 1; from <= last;) {
        const packs = await this.shelf.packs(replica, from, last);
        if (packs.length === 0) break;
        const read = await inParallel(packs, (pack) => this.#unpackAndReseal(replica, pack));
        // Nothing vouches for the bounds of a damaged pack.
        from = Math.max(from, packs.at(-1)![read.at(-1) ? 'last' : 'first']) + 1;
      }
    }
    for (const name of await this.shelf.listFiles(SNAPSHOTS)) {
      const sealed = await this.shelf.getFile(name);
      const opened = sealed && (await this.#open(name, sealed));
      if (opened?.isOutdated) await this.#put(name, opened.value);
    }
  }

  vector(): Promise<VersionVector> {
    return this.shelf.vector();
  }

  async *gaps(replica: string, to: number): AsyncGenerator<Span> {
    for (let from = 1; from <= to;) {
      const packs = (await this.shelf.packs(replica, from, to)).filter(({ last }) => last >= from);
      if (packs.length === 0) return yield { replica, from, to };
      for (const { first, last } of packs) {
        if (first > from) yield { replica, from, to: first - 1 };
        from = Math.max(from, last + 1);
      }
    }
  }

  async append(batches: Batch[]): Promise<boolean> {
    return this.shelf.add(batches[0]!.replica, await this.#pack(batches));
  }

  async *read(replica: string, from: number, to: number): AsyncGenerator<Batch[]> {
    while (from <= to) {
      const run: Batch[] = [];
      for (const pack of await this.shelf.packs(replica, from, to)) {
        const batches = await this.#unpackAndReseal(replica, pack);
        if (!batches || pack.first > from) break;
        for (const batch of batches) if (batch.seq >= from && batch.seq <= to) run.push(batch);
        from = Math.max(from, pack.last + 1);
      }
      if (run.length === 0)
        throw damaged(`batch ${from} of replica ${replica} is missing, changed or swapped`);
      yield run;
    }
  }

  async erase(places: Place[], purged: ReadonlySet<string>, held?: HeldBatches): Promise<void> {
    const done: VersionVector = {};
    for (const { replica, seq } of [...places].sort((a, b) => a.seq - b.seq)) {
      if (seq > (done[replica] ?? 0))
        done[replica] = await this.#eraseAt(replica, seq, purged, held);
    }
    await this.#eraseFromSnapshot(purged);
  }

  async *salvage(): AsyncGenerator<Batch[]> {
    this.#salvaged.clear();
    for (const name of await this.#listParts()) {
      const sealed = await this.shelf.getFile(name);
      if (!sealed) continue;
      yield (await this.#openPart(name, sealed))?.batches ?? [];
      this.#salvaged.add(name);
    }
  }

  /** The manifest goes last, so that the old snapshot stands until the new one is whole. */
  async putSnapshot(info: SnapshotInfo, parts: Iterable<SnapshotPart>): Promise<boolean> {
    const names = await this.#putParts(parts);
    const old = await this.#get<Manifest>(MANIFEST);
    const unread = (await this.#listParts()).filter((name) => !this.#salvaged.has(name));
    if (unread.some((name) => old?.names.includes(name))) {
      await this.#delete(names);
      return false;
    }
    const replaced = new Set([...(old?.names ?? []), ...(old?.strays ?? [])]);
    const strays = [...this.#salvaged].filter((name) => !replaced.has(name));
    await this.#put(MANIFEST, { ...info, names, strays } satisfies Manifest);
    await this.#delete([...this.#salvaged].filter((name) => replaced.has(name)));
    return true;
  }

  async #putParts(parts: Iterable<SnapshotPart>): Promise<string[]> {
    const folder = SNAPSHOTS + randomSecret().slice(0, 16);
    const names: string[] = [];
    try {
      for (const part of parts) {
        names.push(`${folder}/${names.length}`);
        await this.#put(names.at(-1)!, part);
      }
      // The old one may be the only sound copy of a pack, so its successor is read back first.
      for (const name of this.#salvaged.size > 0 ? names : []) {
        if (!(await this.#get(name)))
          throw busy('The new snapshot was not stored whole, so the old one stays.');
      }
      return names;
    } catch (error) {
      // They would keep a full storage full, and no other device can tell that they are given up.
      await this.#delete(names).catch(() => undefined);
      throw error;
    }
  }

  async getSnapshot(): Promise<Snapshot | null> {
    const manifest = await this.#get<Manifest>(MANIFEST);
    if (!manifest) return null;
    const { names, ...info } = manifest;
    // A manifest that was long on its way may have outlived its parts.
    const stored = new Set(await this.shelf.listFiles(SNAPSHOTS));
    if (!names.every((name) => stored.has(name))) return null;
    return { ...info, parts: () => this.#parts(names) };
  }

  /** The next part downloads while this one is applied. */
  async *#parts(names: string[]): AsyncGenerator<SnapshotPart> {
    const start = (name?: string): Promise<SnapshotPart | undefined> | undefined => {
      const part = name === undefined ? undefined : this.#get<SnapshotPart>(name);
      part?.catch(() => undefined);
      return part;
    };
    for (let index = 1, next = start(names[0]); next; index++) {
      const part = await next;
      if (!part) throw damaged('a part of the snapshot is missing or changed');
      next = start(names[index]);
      yield part;
    }
  }

  /** Gives the last sequence number of the pack. One that is neither readable nor held stays as it is. */
  async #eraseAt(
    replica: string,
    seq: number,
    purged: ReadonlySet<string>,
    held?: HeldBatches,
  ): Promise<number> {
    for (let attempt = 0; attempt < ERASE_ATTEMPTS; attempt++) {
      const [pack] = await this.shelf.packs(replica, seq, seq);
      if (!pack || pack.first > seq || pack.last < seq) return seq;
      const stored = (await this.#unpack(replica, pack))?.value;
      const batches =
        stored ??
        ((await this.#endsAsSaid(replica, pack)) && held?.(replica, pack.first, pack.last));
      if (!batches) return seq;
      const erased = batches.map((batch) => erase(batch, (uid) => purged.has(uid)));
      const clean = stored && erased.every((batch, index) => batch === batches[index]);
      if (clean || (await this.shelf.replace(replica, await this.#pack(erased)))) return pack.last;
    }
    throw busy('Other devices are erasing the same batch.');
  }

  /** Nothing vouches for the bounds of a damaged pack, and a batch in two packs would be erased from one. */
  async #endsAsSaid(replica: string, { first, last }: Pack): Promise<boolean> {
    return (await this.shelf.packs(replica, last, last)).every((pack) => pack.first === first);
  }

  /**
   * A snapshot may be the only sound copy of a damaged pack, so it is never dropped. Its parts are
   * rewritten in place, which needs no space and lets several devices do it at once.
   */
  async #eraseFromSnapshot(purged: ReadonlySet<string>): Promise<void> {
    for (let attempt = 0; attempt < ERASE_ATTEMPTS; attempt++) {
      const manifest = await this.#get<Manifest>(MANIFEST);
      const known = new Set(manifest?.purged);
      if (!manifest || [...purged].every((uid) => known.has(uid))) {
        // Any other part may belong to a snapshot that is going up, or has just come.
        for (const name of await this.#listParts())
          if (!manifest?.names.includes(name)) await this.#eraseFromPart(name, purged);
        return;
      }

      let { size } = manifest;
      // A size of 0 makes the next snapshot due.
      for (const name of manifest.names) if (!(await this.#eraseFromPart(name, purged))) size = 0;
      // Another device may have put a new snapshot meanwhile.
      if ((await this.#get<Manifest>(MANIFEST))?.names[0] === manifest.names[0])
        await this.#put(MANIFEST, { ...manifest, size, purged: [...purged] } satisfies Manifest);
    }
    throw busy('Other devices are changing the snapshot.');
  }

  /** False if the part is damaged. It is then emptied, since no device can use it and it may hold the text. */
  async #eraseFromPart(name: string, purged: ReadonlySet<string>): Promise<boolean> {
    const sealed = await this.shelf.getFile(name);
    if (!sealed) return false;
    const part = await this.#openPart(name, sealed);
    if (!part) {
      await this.#put(name, null);
      return false;
    }
    const batches = part.batches.map((batch) => erase(batch, (uid) => purged.has(uid)));
    const vectors = part.vectors.filter(({ uid }) => !purged.has(uid));
    const changed =
      vectors.length < part.vectors.length ||
      batches.some((batch, index) => batch !== part.batches[index]);
    if (changed) await this.#put(name, { ...part, batches, vectors });
    return true;
  }

  async #openPart(name: string, sealed: Bytes): Promise<SnapshotPart | undefined> {
    const opened = await this.#open<SnapshotPart>(name, sealed);
    // What a new secret has sealed looks damaged too, and must not be given up.
    if (!opened) await this.identify();
    return opened?.value;
  }

  /** Those of each snapshot are in order. */
  async #listParts(): Promise<string[]> {
    const names = (await this.shelf.listFiles(SNAPSHOTS)).filter((name) => name !== MANIFEST);
    return names.sort((a, b) => a.length - b.length || a.localeCompare(b));
  }

  async #delete(names: string[]): Promise<void> {
    for (const name of names) await this.shelf.deleteFile(name);
  }

  async #pack(batches: Batch[]): Promise<Pack> {
    const { replica, seq: first } = batches[0]!;
    const last = batches.at(-1)!.seq;
    const body = await this.cipher.seal(labelOf(replica, first, last), batches);
    const attached = batches.some(({ changes }) =>
      changes.some(({ payload }) => payload?.startsWith('{"kind":"attachment"')),
    );
    return { first, last, body, bulky: attached || body.length > BULKY_BYTES };
  }

  #unpack(replica: string, { first, last, body }: Pack): Promise<Opened<Batch[]>> {
    return this.#open<Batch[]>(labelOf(replica, first, last), body);
  }

  async #unpackAndReseal(replica: string, pack: Pack): Promise<Batch[] | undefined> {
    const opened = await this.#unpack(replica, pack);
    if (opened?.isOutdated) await this.shelf.replace(replica, await this.#pack(opened.value));
    return opened?.value;
  }

  async #open<T>(label: string, sealed: Bytes): Promise<Opened<T>> {
    for (const cipher of [this.cipher, ...this.#former]) {
      const value = await cipher.open<T>(label, sealed);
      if (value !== undefined) return { value, isOutdated: cipher !== this.cipher };
    }
    return undefined;
  }

  async #put(name: string, value: unknown): Promise<void> {
    await this.shelf.putFile(name, await this.cipher.seal(name, value));
  }

  async #get<T>(name: string): Promise<T | undefined> {
    const sealed = await this.shelf.getFile(name);
    return sealed ? (await this.#open<T>(name, sealed))?.value : undefined;
  }
}

export function noVault(): MemoraError {
  return new MemoraError(
    'sync_no_vault',
    'No memories are stored at that address: it is the wrong one, or it was emptied. Run `memora sync setup` on a device that has them, which uploads them again.',
  );
}
