/**
 * A vault in a bucket, under `memora/`:
 *
 *     packs/REPLICA/FIRST   the last sequence number in twelve digits, then the sealed batches
 *     heads/REPLICA.LAST    empty, so that one listing gives the version vector
 *     stamp                 rewritten after each pack, since reading it costs a tenth of a listing
 *     files/NAME
 */
import { concatBytes } from '@noble/hashes/utils.js';
import type { VersionVector } from '../../shared/batch';
import { randomSecret } from '../handshake';
import type { Bytes } from './cipher';
import { inParallel, type Network } from './http';
import { S3Client, type S3Target } from './s3-client';
import type { Heads, Pack, Shelf } from './shelf';

const DIGITS = 12;
const PACKS_PER_READ = 24;
const LOOKS = 30;
const LOOK_MS = 2_000;

const padded = (seq: number): string => String(seq).padStart(DIGITS, '0');
const packKey = (replica: string, first: number): string => `packs/${replica}/${padded(first)}`;
const ascii = (text: string): Bytes => new TextEncoder().encode(text);
const framed = ({ last, body }: Pack): Bytes => concatBytes(ascii(padded(last)), body) as Bytes;

export class S3Shelf implements Shelf {
  readonly #s3: S3Client;

  constructor(target: S3Target, network: Network, pageSize?: number) {
    this.#s3 = new S3Client(target, network, pageSize);
  }

  async vector(): Promise<VersionVector> {
    const vector: VersionVector = {};
    for await (const key of this.#s3.list('heads/')) {
      const [, replica, last] = /^heads\/([\w-]+)\.(\d+)$/.exec(key) ?? [];
      if (replica) vector[replica] = Math.max(vector[replica] ?? 0, Number(last));
    }
    return vector;
  }

  async watch(known: string): Promise<Heads> {
    for (let look = 1; ; look++) {
      const stamp = new TextDecoder().decode((await this.#s3.get('stamp')) ?? ascii('none'));
      if (stamp !== known || look === LOOKS) return { stamp, vector: await this.vector() };
      await new Promise((resolve) => setTimeout(resolve, LOOK_MS));
    }
  }

  async add(replica: string, pack: Pack): Promise<boolean> {
    const added = await this.#s3.create(packKey(replica, pack.first), framed(pack));
    // The pack that is there may be from an upload that was cut off before it moved the head.
    const last = added ? pack.last : (await this.#read(replica, pack.first))?.last;
    if (!last) return false;
    await this.#s3.put(`heads/${replica}.${padded(last)}`, new Uint8Array());
    // The pack stands without these. A watch lists the heads every minute in any case.
    await Promise.allSettled([
      this.#s3.put('stamp', ascii(randomSecret())),
      pack.first > 1 && this.#s3.delete(`heads/${replica}.${padded(pack.first - 1)}`),
    ]);
    return added;
  }

  async replace(replica: string, pack: Pack): Promise<boolean> {
    await this.#s3.put(packKey(replica, pack.first), framed(pack));
    return true;
  }

  async packs(replica: string, from: number, to: number): Promise<Pack[]> {
    const next = await this.#read(replica, from);
    if (next && next.last >= to) return [next];
    // Only a listing from the start finds a pack that begins before `from`.
    let firsts: number[] = [];
    for await (const key of this.#s3.list(`packs/${replica}/`, next && packKey(replica, from))) {
      const first = Number(key.slice(-DIGITS));
      if (first > to || firsts.length === PACKS_PER_READ) break;
      if (first <= from) firsts = [];
      if (first > 0) firsts.push(first);
    }
    const packs = [next, ...(await inParallel(firsts, (first) => this.#read(replica, first)))];
    return packs.filter((pack) => pack !== undefined);
  }

  getFile(name: string): Promise<Bytes | null> {
    return this.#s3.get(`files/${name}`);
  }

  putFile(name: string, body: Bytes): Promise<void> {
    return this.#s3.put(`files/${name}`, body);
  }

  deleteFile(name: string): Promise<void> {
    return this.#s3.delete(`files/${name}`);
  }

  async listFiles(prefix: string): Promise<string[]> {
    const names: string[] = [];
    for await (const key of this.#s3.list(`files/${prefix}`))
      names.push(key.slice('files/'.length));
    return names;
  }

  async #read(replica: string, first: number): Promise<Pack | undefined> {
    const bytes = await this.#s3.get(packKey(replica, first));
    if (!bytes) return undefined;
    const last = Number(new TextDecoder().decode(bytes.subarray(0, DIGITS))) || first;
    return { first, last, body: bytes.subarray(DIGITS) };
  }
}
