import { MemoraError } from '../../shared/errors';
import type { FromEngine, ToEngine } from '../../protocol/messages';
import { dial, storedToken } from './pairing';
import type { EngineState } from './state';

export interface LinkEvents {
  connected(bearer: string): void;
  message(json: string): void;
  lost(link: EngineState['link']): void;
  /** Whether the engine is still alive. */
  healthy(): boolean;
}

const PING = JSON.stringify({ type: 'ping' } satisfies ToEngine);
const PONG = JSON.stringify({ type: 'pong' } satisfies FromEngine);
const FIRST_RETRY_MS = 200;
const LAST_RETRY_MS = 2_000;

/**
 * The socket to the hub, which comes back whenever the hub does. It lives in the page, so that a long
 * transaction in the worker does not look like a frozen tab.
 */
export class HubLink {
  #socket: WebSocket | undefined;
  #closed = false;
  #delay = FIRST_RETRY_MS;

  constructor(private readonly events: LinkEvents) {
    void this.#connect();
  }

  send(json: string): void {
    if (this.#socket?.readyState === WebSocket.OPEN) this.#socket.send(json);
  }

  close(): void {
    this.#closed = true;
    this.#socket?.close();
  }

  async #connect(): Promise<void> {
    if (this.#closed) return;
    try {
      // Chrome slows down sockets that keep failing, so a request finds out whether the hub is back.
      if (this.#delay > FIRST_RETRY_MS)
        await fetch('/alive', { method: 'HEAD', cache: 'no-store' });
      const { socket, welcome } = await dial({
        kind: 'token',
        secret: (await storedToken()) ?? '',
      });
      if (this.#closed) return socket.close();
      const since = Date.now();
      this.#socket = socket;
      socket.onmessage = ({ data }: MessageEvent<string>) => {
        if (data !== PING) this.events.message(data);
        else if (this.events.healthy()) this.send(PONG);
      };
      socket.onclose = () => {
        if (Date.now() - since > LAST_RETRY_MS) this.#delay = FIRST_RETRY_MS;
        this.#retry('down');
      };
      this.events.connected(welcome.bearer);
    } catch (error) {
      const code = error instanceof MemoraError ? error.code : 'down';
      this.#retry(code === 'refused' || code === 'foreign' ? code : 'down');
    }
  }

  #retry(link: EngineState['link']): void {
    if (this.#closed) return;
    this.#socket = undefined;
    this.events.lost(link);
    setTimeout(() => void this.#connect(), this.#delay);
    this.#delay = Math.min(LAST_RETRY_MS, 2 * this.#delay);
  }
}
