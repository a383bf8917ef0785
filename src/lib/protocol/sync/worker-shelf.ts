/** The client of the Worker in `cloud/`. */
import { fromBase64, toBase64 } from '@exodus/bytes/base64.js';
import type { VersionVector } from '../../shared/batch';
import type { Target } from '../../shared/sync';
import { parseObject } from '../handshake';
import type { Bytes } from './cipher';
import { inParallel, refusal, send, textOf, type Network, type Reply } from './http';
import type { Heads, Pack, Shelf } from './shelf';

export class WorkerShelf implements Shelf {
  #heads: Heads | undefined;

  constructor(
    private readonly target: Extract<Target, { kind: 'worker' }>,
    private readonly network: Network,
  ) {}

  async vector(): Promise<VersionVector> {
    return (await this.watch('')).vector;
  }

  async watch(stamp: string): Promise<Heads> {
    // While nothing changes the Worker sends no vector, which saves it reading one.
    const held = this.#heads?.stamp === stamp ? this.#heads : undefined;
    const reply = await this.#json<Partial<Heads>>(`heads?after=${held?.stamp ?? ''}`);
    return (this.#heads = { ...held, ...reply } as Heads);
  }

  async add(replica: string, pack: Pack): Promise<boolean> {
    return (await this.#write('POST', replica, pack)).status !== 409;
  }

  async replace(replica: string, pack: Pack): Promise<boolean> {
    return (await this.#write('PUT', replica, pack)).status !== 409;
  }

  async packs(replica: string, from: number, to: number): Promise<Pack[]> {
    const packs = await this.#page(replica, from, to);
    // A body in R2 is gone if another device has just erased from the pack. Its row then leads on.
    return packs.every(({ body }) => body.length > 0) ? packs : this.#page(replica, from, to);
  }

  getFile(name: string): Promise<Bytes | null> {
    return this.#bytes(`files/${name}`);
  }

  async putFile(name: string, body: Bytes): Promise<void> {
    await this.#request('PUT', `files/${name}`, body);
  }

  async deleteFile(name: string): Promise<void> {
    await this.#request('DELETE', `files/${name}`);
  }

  async listFiles(prefix: string): Promise<string[]> {
    return (await this.#json<{ names: string[] }>(`files?prefix=${prefix}`)).names;
  }

  async #page(replica: string, from: number, to: number): Promise<Pack[]> {
    const { packs } = await this.#json<{
      packs: { first: number; last: number; body: string | null }[];
    }>(`packs/${replica}?from=${from}&to=${to}`);
    return inParallel(packs, async ({ first, last, body }) => ({
      first,
      last,
      body:
        body === null
          ? ((await this.#bytes(`packs/${replica}/${first}`)) ?? new Uint8Array())
          : decode(body),
    }));
  }

  async #bytes(path: string): Promise<Bytes | null> {
    const { status, body } = await this.#request('GET', path, undefined, 404);
    return status === 404 ? null : body;
  }

  #write(method: string, replica: string, { first, last, body, bulky }: Pack): Promise<Reply> {
    const path = `packs/${replica}/${first}?last=${last}`;
    return this.#request(method, path, bulky ? body : toBase64(body), 409);
  }

  async #json<T>(path: string): Promise<T> {
    return JSON.parse(textOf(await this.#request('GET', path))) as T;
  }

  async #request(
    method: string,
    path: string,
    body?: Bytes | string,
    tolerated?: number,
  ): Promise<Reply> {
    const url = `${this.target.url}/v1/${path}`;
    const type = typeof body === 'string' ? 'text/plain' : 'application/octet-stream';
    const headers = {
      authorization: `Bearer ${this.target.token}`,
      ...(body !== undefined && { 'content-type': type }),
    };
    const reply = await send(this.network, url, { method, headers, body });
    // Any web host answers 200 or 404 to something. Only the Worker marks its replies.
    const ours = reply.headers.has('x-memora-sync');
    if (ours && (reply.status < 300 || reply.status === tolerated)) return reply;
    const foreign = reply.status < 400 || reply.status === 404 ? 'not a Memora Worker' : '';
    throw refusal(url, reply, ours ? String(parseObject(textOf(reply))?.message ?? '') : foreign);
  }
}

/** A row that is not base64 is damaged, which opening it then shows. */
function decode(body: string): Bytes {
  try {
    return fromBase64(body);
  } catch {
    return new Uint8Array();
  }
}
