/**
 * Both ends prove that they know a secret without sending it, the hub first. So whatever else may be
 * listening on the port learns nothing. The secret is the token, or a one-time pairing code.
 *
 *   hello {nonce, code?} →   ← challenge {nonce, proof}   proof {proof, role} →   ← welcome
 */
import { hmac } from '@noble/hashes/hmac.js';
import { sha256 } from '@noble/hashes/sha2.js';
import { bytesToHex, randomBytes, utf8ToBytes } from '@noble/hashes/utils.js';
import { MemoraError } from '../shared/errors';
import type { Build } from './messages';

export type Role = 'client' | 'engine';

export interface Welcome {
  type: 'welcome';
  build: Build;
  pid: number;
  /** Admits this connection to the model routes. */
  bearer: string;
  /** Given in exchange for a pairing code. */
  token?: string;
}

export interface Credential {
  kind: 'token' | 'code';
  secret: string;
}

/** The close code for a missing or wrong secret. */
export const UNAUTHORISED = 4401;

const HANDSHAKE_MS = 10_000;

export function randomSecret(): string {
  return bytesToHex(randomBytes(24));
}

/** Names a pairing code without giving it away. */
export function codeId(code: string): string {
  return bytesToHex(sha256(utf8ToBytes(`memora code ${code}`)));
}

/** The port is part of it, so that a listener on another port cannot pass a handshake along. */
export function proofOf(
  secret: string,
  prover: 'hub' | 'caller',
  port: number,
  nonces: [string, string],
): string {
  return bytesToHex(
    hmac(sha256, utf8ToBytes(secret), utf8ToBytes(JSON.stringify([prover, port, ...nonces]))),
  );
}

/** The part of a WebSocket that the browser's and `ws`'s have in common. */
export interface Socket {
  send(data: string): void;
  close(): void;
  onopen: ((event: never) => void) | null;
  onmessage: ((event: never) => void) | null;
  onclose: ((event: never) => void) | null;
}

/**
 * The caller's side, on a socket that is still connecting. Fails with `unreachable`, with `refused`
 * when a Memora hub does not share the secret, with `silent` when nothing answers in time, or with
 * `foreign` for any other listener.
 */
export function greet(
  socket: Socket,
  credential: Credential,
  port: number,
  role: Role,
): Promise<Welcome> {
  return new Promise((resolve, reject) => {
    const nonce = randomSecret();
    let proven = false;
    const fail = (code: string): void => {
      clearTimeout(timer);
      reject(new MemoraError(code, `The handshake on port ${port} failed: ${code}.`));
      socket.close();
    };
    const timer = setTimeout(() => fail('silent'), HANDSHAKE_MS);

    socket.onopen = () => {
      const code = credential.kind === 'code' ? codeId(credential.secret) : undefined;
      socket.send(JSON.stringify({ type: 'hello', nonce, code }));
    };
    socket.onclose = ({ code }: { code: number }) =>
      fail(code === UNAUTHORISED ? 'refused' : 'unreachable');
    socket.onmessage = ({ data }: { data: unknown }) => {
      const message = parseObject(String(data));
      if (proven && message?.type === 'welcome') {
        clearTimeout(timer);
        socket.onmessage = socket.onclose = null;
        return resolve(message as unknown as Welcome);
      }
      if (message?.type !== 'challenge' || typeof message.nonce !== 'string')
        return fail('foreign');
      const nonces: [string, string] = [nonce, message.nonce];
      if (message.proof !== proofOf(credential.secret, 'hub', port, nonces)) return fail('refused');
      proven = true;
      socket.send(
        JSON.stringify({
          type: 'proof',
          proof: proofOf(credential.secret, 'caller', port, nonces),
          role,
        }),
      );
    };
  });
}

export function parseObject(text: string): Record<string, unknown> | undefined {
  try {
    const value: unknown = JSON.parse(text);
    return typeof value === 'object' && value !== null
      ? (value as Record<string, unknown>)
      : undefined;
  } catch {
    return undefined;
  }
}
