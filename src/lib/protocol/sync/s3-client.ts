/** The four S3 requests that sync needs, signed with Signature Version 4. */
import { AwsV4Signer } from 'aws4fetch';
import { XMLParser } from 'fast-xml-parser';
import type { Target } from '../../shared/sync';
import type { Bytes } from './cipher';
import { refusal, send, textOf, type Network, type Reply } from './http';

export type S3Target = Extract<Target, { kind: 's3' }>;

interface Xml {
  Error?: { Code?: string; Region?: string; ServerTime?: string };
  ListBucketResult?: {
    Contents?: { Key: string }[];
    IsTruncated?: string;
    NextContinuationToken?: string;
  };
}

/** Hosts that carry the bucket's name. Elsewhere it is the first part of the path. */
const NAMES_BUCKET = /^.+\.s3[.-]|^[^.]+\.[0-9a-f]{32}\.|^[^.]+\.[^.]+\.digitaloceanspaces\.com$/;
const SKEW_MS = 60_000;

const parser = new XMLParser({
  parseTagValue: false,
  htmlEntities: true,
  isArray: (name) => name === 'Contents',
});

function xmlOf(reply: Reply): Xml {
  try {
    return parser.parse(textOf(reply)) as Xml;
  } catch {
    return {};
  }
}

/** The standard form of a signed address leaves only these characters unescaped. */
const escape = (text: string): string =>
  encodeURIComponent(text).replace(
    /[!'()*]/g,
    (c) => `%${c.charCodeAt(0).toString(16).toUpperCase()}`,
  );

export class S3Client {
  readonly #bucket: string;
  readonly #prefix: string;
  readonly #signingKeys = new Map<string, ArrayBuffer>();
  /** How far the server's clock is ahead of this device's. A signature holds for minutes only. */
  #skew = 0;
  #conditional = true;

  constructor(
    private readonly target: S3Target,
    private readonly network: Network,
    private readonly pageSize = 1_000,
  ) {
    const { origin, hostname, pathname } = new URL(target.url);
    const parts = pathname.split('/').filter(Boolean);
    const inPath = NAMES_BUCKET.test(hostname) ? [] : parts.splice(0, 1);
    this.#bucket = [origin, ...inPath].join('/');
    this.#prefix = [...parts.map(decodeURIComponent), 'memora', ''].join('/');
  }

  async get(key: string): Promise<Bytes | null> {
    const reply = await this.#request('GET', this.#urlOf(key));
    if (reply.status === 404 && xmlOf(reply).Error?.Code === 'NoSuchKey') return null;
    return this.#expectSuccess(reply).body;
  }

  async put(key: string, body: Bytes): Promise<void> {
    this.#expectSuccess(await this.#request('PUT', this.#urlOf(key), body));
  }

  /** False if the key exists. A server without conditional writes is asked first instead. */
  async create(key: string, body: Bytes): Promise<boolean> {
    if (this.#conditional) {
      const reply = await this.#request('PUT', this.#urlOf(key), body, { 'if-none-match': '*' });
      if (reply.status === 412 || reply.status === 409) return false;
      if (reply.status !== 501) return Boolean(this.#expectSuccess(reply));
      this.#conditional = false;
    }
    if (await this.get(key)) return false;
    await this.put(key, body);
    return true;
  }

  async delete(key: string): Promise<void> {
    const reply = await this.#request('DELETE', this.#urlOf(key));
    if (reply.status !== 404) this.#expectSuccess(reply);
  }

  /** The keys under a prefix, in order, read a page at a time for as long as they are wanted. */
  async *list(prefix: string, after?: string): AsyncGenerator<string> {
    let from = after && `&start-after=${escape(this.#prefix + after)}`;
    for (;;) {
      const query = `list-type=2&max-keys=${this.pageSize}&prefix=${escape(this.#prefix + prefix)}`;
      const reply = await this.#request('GET', `${this.#bucket}?${query}${from ?? ''}`);
      const page = xmlOf(this.#expectSuccess(reply)).ListBucketResult;
      if (page === undefined) throw refusal(this.#bucket, reply, 'not a bucket');
      for (const { Key } of page.Contents ?? []) yield Key.slice(this.#prefix.length);
      if (page.IsTruncated !== 'true' || !page.NextContinuationToken) return;
      from = `&continuation-token=${escape(page.NextContinuationToken)}`;
    }
  }

  #urlOf(key: string): string {
    return `${this.#bucket}/${(this.#prefix + key).split('/').map(escape).join('/')}`;
  }

  #expectSuccess(reply: Reply): Reply {
    if (reply.status >= 200 && reply.status < 300) return reply;
    const { Code = '', Region = reply.headers.get('x-amz-bucket-region') } =
      xmlOf(reply).Error ?? {};
    const elsewhere = Region && Region !== this.target.region;
    throw refusal(
      this.#bucket,
      reply,
      `${Code}${elsewhere ? `: the bucket is in ${Region}, not ${this.target.region}` : ''}`,
    );
  }

  async #request(method: string, url: string, body?: Bytes, extra = {}): Promise<Reply> {
    const attempt = async (): Promise<Reply> => {
      const { accessKeyId, secretAccessKey, sessionToken, region } = this.target;
      const { headers } = await new AwsV4Signer({
        ...{ method, url, accessKeyId, secretAccessKey, sessionToken, region },
        headers: extra,
        service: 's3',
        cache: this.#signingKeys,
        datetime: new Date(Date.now() + this.#skew).toISOString().replace(/[:-]|\.\d{3}/g, ''),
      }).sign();
      return send(this.network, url, { method, headers: Object.fromEntries(headers), body });
    };
    const used = this.#skew;
    const reply = await attempt();
    if (reply.status !== 403 && reply.status !== 400) return reply;
    const serverTime = xmlOf(reply).Error?.ServerTime ?? reply.headers.get('date') ?? '';
    const skew = Date.parse(serverTime) - Date.now();
    if (!(Math.abs(skew - used) > SKEW_MS)) return reply;
    this.#skew = skew;
    return attempt();
  }
}
