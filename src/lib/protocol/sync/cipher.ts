/**
 * A sealed object is a format byte, a random 96-bit nonce, and AES-256-GCM of JSON, gzipped if long.
 * Its label, which says where it belongs, is authenticated, so it cannot be passed off as another.
 */
import { bytesToHex, concatBytes } from '@noble/hashes/utils.js';
import { MemoraError } from '../../shared/errors';

export type Bytes = Uint8Array<ArrayBuffer>;

const FORMAT = 1;
const NONCE_BYTES = 12;
const GZIP_FROM = 1_024;
const GZIP_MARK = 0x1f;

const utf8 = (text: string): Bytes => new TextEncoder().encode(text);

async function through(bytes: Bytes, stream: GenericTransformStream): Promise<Bytes> {
  const piped = new Blob([bytes]).stream().pipeThrough(stream);
  return new Uint8Array(await new Response(piped).arrayBuffer());
}

export class Cipher {
  private constructor(
    private readonly key: CryptoKey,
    /** A name that only holders of the secret can know, and that tells nothing about it. */
    readonly locator: string,
  ) {}

  static async from(secret: string): Promise<Cipher> {
    const { subtle } = crypto;
    const root = await subtle.importKey('raw', utf8(secret), 'HKDF', false, [
      'deriveKey',
      'deriveBits',
    ]);
    const purpose = (info: string): HkdfParams => ({
      name: 'HKDF',
      hash: 'SHA-256',
      salt: utf8('memora sync'),
      info: utf8(info),
    });
    const aes = { name: 'AES-GCM', length: 256 };
    return new Cipher(
      await subtle.deriveKey(purpose('content'), root, aes, false, ['encrypt', 'decrypt']),
      bytesToHex(new Uint8Array(await subtle.deriveBits(purpose('locator'), root, 256))),
    );
  }

  async seal(label: string, value: unknown): Promise<Bytes> {
    const json = utf8(JSON.stringify(value));
    const plain =
      json.length < GZIP_FROM ? json : await through(json, new CompressionStream('gzip'));
    const iv = crypto.getRandomValues(new Uint8Array(NONCE_BYTES));
    const sealed = await crypto.subtle.encrypt(parameters(FORMAT, iv, label), this.key, plain);
    return concatBytes(Uint8Array.of(FORMAT), iv, new Uint8Array(sealed)) as Bytes;
  }

  /** Undefined if it was changed, belongs elsewhere, or was sealed with another secret. */
  async open<T>(label: string, sealed: Bytes): Promise<T | undefined> {
    const format = sealed[0] ?? 0;
    const iv = sealed.subarray(1, 1 + NONCE_BYTES);
    const opened = await crypto.subtle
      .decrypt(parameters(format, iv, label), this.key, sealed.subarray(1 + NONCE_BYTES))
      .catch(() => undefined);
    if (!opened) return undefined;
    if (format > FORMAT) throw newerVault();
    const plain = new Uint8Array(opened);
    const json =
      plain[0] === GZIP_MARK ? await through(plain, new DecompressionStream('gzip')) : plain;
    return JSON.parse(new TextDecoder().decode(json)) as T;
  }
}

function parameters(format: number, iv: Bytes, label: string): AesGcmParams {
  return { name: 'AES-GCM', iv, additionalData: utf8(`${format} ${label}`) };
}

export function newerVault(): MemoraError {
  return new MemoraError(
    'newer_store',
    'Another device syncs with a newer version of Memora. Nothing was changed. Update Memora here.',
  );
}
