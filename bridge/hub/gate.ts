import { timingSafeEqual } from 'node:crypto';
import type { WebSocket } from 'ws';
import {
  codeId,
  parseObject,
  proofOf,
  randomSecret,
  UNAUTHORISED,
} from '../../src/lib/protocol/handshake';
import type { Role, Welcome } from '../../src/lib/protocol/handshake';
import type { Build } from '../../src/lib/protocol/messages';

const CODE_LIFETIME_MS = 15 * 60_000;
const HANDSHAKE_MS = 10_000;

/** The hub's side of the handshake, with the pairing codes and the bearers of open sockets. */
export class Gate {
  readonly #codes = new Map<string, { code: string; expires: number }>();
  readonly #bearers = new Set<string>();

  constructor(
    private readonly token: string,
    private readonly port: number,
    private readonly build: Build,
  ) {}

  /** The code is in the fragment, which a browser sends to no server. */
  pairingLink(path = '/'): string {
    const code = randomSecret();
    this.#codes.set(codeId(code), { code, expires: Date.now() + CODE_LIFETIME_MS });
    return `http://localhost:${this.port}${path}#pair=${code}`;
  }

  admitsRequest(authorization: string | undefined): boolean {
    const bearer = authorization?.replace(/^Bearer /, '') ?? '';
    return this.#bearers.has(bearer) || sameText(bearer, this.token);
  }

  /** Calls `admit` once the other end has proved that it has the token. Closes the socket otherwise. */
  challenge(socket: WebSocket, admit: (role: Role) => void): void {
    const refuse = (): void =>
      socket.close(UNAUTHORISED, 'Run `memora open` to pair this browser.');
    const timer = setTimeout(refuse, HANDSHAKE_MS);
    socket.once('close', () => clearTimeout(timer));

    socket.once('message', (first) => {
      const hello = parseObject(String(first));
      if (hello?.type !== 'hello' || typeof hello.nonce !== 'string') return refuse();
      const id = typeof hello.code === 'string' ? hello.code : undefined;
      const pairing = id === undefined ? undefined : this.#codes.get(id);
      if (id !== undefined && (!pairing || pairing.expires < Date.now())) return refuse();

      const secret = pairing?.code ?? this.token;
      const nonces: [string, string] = [hello.nonce, randomSecret()];
      socket.send(
        JSON.stringify({
          type: 'challenge',
          nonce: nonces[1],
          proof: proofOf(secret, 'hub', this.port, nonces),
        }),
      );

      socket.once('message', (second) => {
        const answer = parseObject(String(second));
        const proven = sameText(
          String(answer?.proof),
          proofOf(secret, 'caller', this.port, nonces),
        );
        if (!proven || (id !== undefined && !this.#codes.delete(id))) return refuse();
        clearTimeout(timer);
        const bearer = randomSecret();
        this.#bearers.add(bearer);
        socket.once('close', () => this.#bearers.delete(bearer));
        const welcome: Welcome = {
          type: 'welcome',
          build: this.build,
          pid: process.pid,
          bearer,
          token: pairing && this.token,
        };
        socket.send(JSON.stringify(welcome));
        if (pairing) socket.close();
        else admit(answer?.role === 'engine' ? 'engine' : 'client');
      });
    });
  }
}

function sameText(a: string, b: string): boolean {
  const [left, right] = [Buffer.from(a), Buffer.from(b)];
  return left.length === right.length && timingSafeEqual(left, right);
}
