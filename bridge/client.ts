import { randomUUID } from 'node:crypto';
import type { WebSocket } from 'ws';
import { MemoraError, toFailure } from '../src/lib/shared/errors';
import { LIMITS } from '../src/lib/shared/limits';
import type { Commands, FromClient, Inquiring, ToClient } from '../src/lib/protocol/messages';
import { answer, type Repository } from '../src/lib/shared/repository';
import type { Config } from './config';
import { ensureHub, type Connection } from './connect';
import { keepWatch } from './heartbeat';
import { type Outcome, type Request, resultOf } from '../src/lib/shared/calls';

interface Waiting extends CallOptions {
  json: string;
  resolve(outcome: Outcome): void;
  attempts: number;
}

export interface CallOptions {
  signal?: AbortSignal;
  onProgress?: (done: number, total: number) => void;
  /** The checkout that the call comes from. */
  repository?: Repository;
}

const MAX_ATTEMPTS = 25;

/** Calls the hub. If the hub dies or falls silent, this starts another and sends the open calls again, under their ids. */
export class HubClient {
  #socket: WebSocket | undefined;
  #connecting = false;
  #introduction: string | undefined;
  readonly #waiting = new Map<string, Waiting>();

  /** Given a connection, it keeps to that one and starts no hub. */
  constructor(
    private readonly config: Config,
    private readonly only?: Connection,
  ) {
    if (only) this.#use(only);
  }

  /** Names the agent to the hub, and starts the hub ahead of the first call. */
  introduce(name: string, project: string): void {
    this.#introduction = JSON.stringify({ type: 'agent', name, project } satisfies FromClient);
    if (this.#socket) this.#socket.send(this.#introduction);
    else void this.#connect();
  }

  call(call: Omit<Request, 'id'>, options: CallOptions = {}): Promise<Outcome> {
    const id = randomUUID();
    options.signal?.addEventListener('abort', () => {
      this.#socket?.send(JSON.stringify({ type: 'cancel', id } satisfies FromClient));
      this.#finish(id, { failure: { error: 'cancelled', message: 'The call was cancelled.' } });
    });
    const request = { ...call, id, inCheckout: options.repository && true };
    return this.#send(id, { type: 'call', request }, options);
  }

  async command<Name extends keyof Commands>(
    name: Name,
    args?: Commands[Name]['args'],
  ): Promise<Commands[Name]['result']> {
    const id = randomUUID();
    return resultOf(await this.#send(id, { type: 'command', id, name, args } as FromClient));
  }

  close(): void {
    this.#socket?.close();
  }

  #send(id: string, message: FromClient, options?: CallOptions): Promise<Outcome> {
    const json = JSON.stringify(message);
    if (Buffer.byteLength(json) > LIMITS.callBytes) {
      const message = `arguments: a call may hold at most ${LIMITS.callBytes / 2 ** 20} MB. Split it up.`;
      return Promise.resolve({ failure: { error: 'invalid_input', message } });
    }
    return new Promise((resolve) => {
      this.#waiting.set(id, { ...options, json, resolve, attempts: 0 });
      if (this.#socket) this.#socket.send(json);
      else void this.#connect();
    });
  }

  async #connect(): Promise<void> {
    if (this.#connecting) return;
    this.#connecting = true;
    try {
      if (this.only) throw new MemoraError('hub_unavailable', 'The hub has just stopped.');
      this.#use(await ensureHub(this.config));
    } catch (error) {
      for (const id of this.#waiting.keys()) this.#finish(id, { failure: toFailure(error) });
    } finally {
      this.#connecting = false;
    }
  }

  #use(connection: Connection): void {
    const { socket } = connection;
    this.#socket = socket;
    keepWatch(this.config, connection);
    socket.on('message', (data) => {
      const message = JSON.parse(String(data)) as ToClient;
      if (message.type === 'result') this.#finish(message.id, message.outcome);
      else if (message.type === 'inquiry') void this.#answer(socket, message);
      else this.#waiting.get(message.id)?.onProgress?.(message.done, message.total);
    });
    // With nothing open, the next call reconnects. Otherwise `memora stop` would not last.
    socket.on('close', () => {
      this.#socket = undefined;
      if (this.#waiting.size > 0) void this.#connect();
    });
    if (this.#introduction) socket.send(this.#introduction);
    for (const [id, waiting] of this.#waiting) {
      if (++waiting.attempts <= MAX_ATTEMPTS) socket.send(waiting.json);
      else
        this.#finish(id, {
          failure: {
            error: 'hub_unavailable',
            message: 'The hub keeps stopping. Run `memora doctor`.',
          },
        });
    }
  }

  async #answer(socket: WebSocket, { id, turn, inquiry }: Inquiring): Promise<void> {
    const repository = this.#waiting.get(id)?.repository;
    const outcome = repository ? await answer(repository, inquiry) : { result: null };
    socket.send(JSON.stringify({ type: 'findings', turn, outcome } satisfies FromClient));
  }

  #finish(id: string, outcome: Outcome): void {
    this.#waiting.get(id)?.resolve(outcome);
    this.#waiting.delete(id);
  }
}

/** Runs a command's work with a client, and closes it so that the process can end. */
export async function withHub<T>(
  config: Config,
  work: (client: HubClient) => Promise<T>,
  connection?: Connection,
): Promise<T> {
  const client = new HubClient(config, connection);
  try {
    return await work(client);
  } finally {
    client.close();
  }
}
