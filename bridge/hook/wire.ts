/**
 * A connection for the hooks that run on every tool call. Loading `ws`, and Node's HTTP client under
 * it, would take a third of their time. It speaks only the part of WebSocket that the hub sends.
 */
import { connect, type Socket as Stream } from 'node:net';
import { greet, randomSecret, type Socket } from '../../src/lib/protocol/handshake';
import { SOCKET_PATH, type FromClient, type ToClient } from '../../src/lib/protocol/messages';
import type { Outcome, Request } from '../../src/lib/shared/calls';
import { MemoraError } from '../../src/lib/shared/errors';
import { answer } from '../../src/lib/shared/repository';
import type { CallOptions } from '../client';
import { openHome, type Config } from '../config';
import { isNewer, readBuild } from '../installation';

const WHOLE_TEXT = 0x81;
const MASKED = 0x80;

export class Wire implements Socket {
  onopen: (() => void) | null = null;
  onmessage: ((event: { data: string }) => void) | null = null;
  onclose: ((event: object) => void) | null = null;

  readonly #stream: Stream;
  #held = Buffer.alloc(0);
  #upgraded = false;

  private constructor(port: number) {
    this.#stream = connect({ port, host: '127.0.0.1', noDelay: true })
      .on('data', (chunk) => this.#receive(chunk))
      .on('error', () => undefined)
      .on('close', () => this.onclose?.({}));
    // The key and the masks guard against proxies, and there is none on loopback.
    this.#stream.write(
      `GET ${SOCKET_PATH} HTTP/1.1\r\nHost: 127.0.0.1:${port}\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n` +
        `Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: ${'A'.repeat(22)}==\r\n\r\n`,
    );
  }

  /** Undefined unless this home's hub answers, and is up to date. `HubClient` deals with all else. */
  static async open(config: Config): Promise<Wire | undefined> {
    const credential = { kind: 'token', secret: openHome(config) } as const;
    const wire = new Wire(config.port);
    const welcome = await greet(wire, credential, config.port, 'client').catch(() => undefined);
    if (welcome && !isNewer(readBuild(), welcome.build)) return wire;
    wire.close();
  }

  /** One at a time. */
  call(call: Omit<Request, 'id'>, { repository }: CallOptions = {}): Promise<Outcome> {
    const send = (message: FromClient): void => this.send(JSON.stringify(message));
    send({
      type: 'call',
      request: { ...call, id: randomSecret(), inCheckout: repository && true },
    });
    return new Promise((resolve, reject) => {
      this.onclose = () => reject(new MemoraError('hub_unavailable', 'The hub has just stopped.'));
      this.onmessage = ({ data }) => {
        const message = JSON.parse(data) as ToClient;
        if (message.type === 'result') resolve(message.outcome);
        if (message.type === 'inquiry' && repository)
          void answer(repository, message.inquiry).then((outcome) =>
            send({ type: 'findings', turn: message.turn, outcome }),
          );
      };
    });
  }

  send(data: string): void {
    const body = Buffer.from(data);
    // The length goes in its shortest form, and the mask after it is zeros.
    const width = body.length < 126 ? 0 : body.length < 2 ** 16 ? 2 : 8;
    const head = Buffer.alloc(2 + width + 4);
    head[0] = WHOLE_TEXT;
    head[1] = MASKED | (width === 0 ? body.length : width === 2 ? 126 : 127);
    if (width === 2) head.writeUInt16BE(body.length, 2);
    if (width === 8) head.writeUInt32BE(body.length, 6);
    this.#stream.write(Buffer.concat([head, body]));
  }

  close(): void {
    this.#stream.destroy();
  }

  #receive(chunk: Buffer): void {
    this.#held = Buffer.concat([this.#held, chunk]);
    if (!this.#upgraded) {
      const end = this.#held.indexOf('\r\n\r\n');
      if (end < 0) return;
      if (!this.#held.toString('latin1').startsWith('HTTP/1.1 101')) return this.close();
      [this.#held, this.#upgraded] = [this.#held.subarray(end + 4), true];
      this.onopen?.();
    }
    for (let held = this.#held; held.length >= 2; held = this.#held) {
      if (held[0] !== WHOLE_TEXT) return this.close();
      const start = held[1] === 126 ? 4 : held[1] === 127 ? 10 : 2;
      if (held.length < start) return;
      const length =
        start === 2 ? held[1]! : start === 4 ? held.readUInt16BE(2) : held.readUInt32BE(6);
      if (held.length < start + length) return;
      this.#held = held.subarray(start + length);
      this.onmessage?.({ data: held.toString('utf8', start, start + length) });
    }
  }
}
