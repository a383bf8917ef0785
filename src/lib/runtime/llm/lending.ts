/**
 * How the engine comes by a language model. A tab that has loaded one holds a Web Lock that names
 * it, which goes when the tab does, and answers over a channel. Without such a tab there is the
 * endpoint, if the user has allowed that.
 */
import { messageOf } from '../../shared/errors';
import type { Adviser, LanguageModel, Listening, Prompt } from '../../model/ports';
import { DIRECTLY, hubRoutes, throughHub } from './endpoint-access';
import { endpointModel } from './openai';

type Offer = Omit<Adviser, 'complete'> & { lender: string };
type Message =
  | { type: 'ask'; id: string; lender: string; prompt: Prompt }
  | { type: 'stop'; id: string }
  | { type: 'reply'; id: string; text?: string; problem?: string };

const NAME = 'memora-language ';

/** Lends a model until `end`. The person at the tab comes first. */
export class Loan implements LanguageModel {
  readonly name: string;
  readonly context: number;
  readonly end: () => void;

  readonly #channel = new BroadcastChannel(NAME);
  readonly #running = new Map<string, AbortController>();
  readonly #lender = crypto.randomUUID();
  #chatting = 0;

  constructor(
    private readonly model: LanguageModel,
    decides: boolean,
  ) {
    this.name = model.name;
    this.context = model.context;
    const offer: Offer = { name: this.name, context: this.context, decides, lender: this.#lender };
    let release: () => void;
    const held = new Promise<void>((resolve) => (release = resolve));
    void navigator.locks.request(NAME + JSON.stringify(offer), () => held);
    this.#channel.onmessage = ({ data }: MessageEvent<Message>) => void this.#serve(data);
    this.end = () => {
      release();
      this.#channel.onmessage = null;
      this.#recall('it was unloaded.');
    };
  }

  /** The tab's own use. */
  async complete(prompt: Prompt, listening?: Listening): Promise<string> {
    this.#recall('it is busy in a chat.');
    this.#chatting += 1;
    try {
      return await this.model.complete(prompt, listening);
    } finally {
      this.#chatting -= 1;
    }
  }

  #recall(why: string): void {
    for (const stop of this.#running.values()) stop.abort(new Error(why));
  }

  async #serve(message: Message): Promise<void> {
    const { id } = message;
    if (message.type === 'stop') return this.#running.get(id)?.abort();
    if (message.type !== 'ask' || message.lender !== this.#lender) return;
    const stop = new AbortController();
    this.#running.set(id, stop);
    try {
      if (this.#chatting > 0) throw new Error('it is busy in a chat.');
      const text = await this.model.complete(message.prompt, { signal: stop.signal });
      this.#channel.postMessage({ type: 'reply', id, text } satisfies Message);
    } catch (error) {
      this.#channel.postMessage({ type: 'reply', id, problem: messageOf(error) } satisfies Message);
    }
    this.#running.delete(id);
  }
}

function borrow({ lender }: Offer, prompt: Prompt, { signal }: Listening = {}): Promise<string> {
  const channel = new BroadcastChannel(NAME);
  const id = crypto.randomUUID();
  return new Promise<string>((resolve, reject) => {
    channel.onmessage = ({ data }: MessageEvent<Message>) => {
      if (data.type !== 'reply' || data.id !== id) return;
      if (data.text === undefined) reject(new Error(data.problem));
      else resolve(data.text);
    };
    signal?.addEventListener('abort', () => {
      channel.postMessage({ type: 'stop', id } satisfies Message);
      reject(signal.reason);
    });
    channel.postMessage({ type: 'ask', id, lender, prompt } satisfies Message);
  }).finally(() => channel.close());
}

/** `bearer` is absent without a hub. */
export async function findAdviser(bearer: string | undefined): Promise<Adviser | null> {
  const { held = [] } = await navigator.locks.query();
  const lock = held.find(({ name }) => name?.startsWith(NAME))?.name;
  if (lock) {
    const offer = JSON.parse(lock.slice(NAME.length)) as Offer;
    return { ...offer, complete: (prompt, listening) => borrow(offer, prompt, listening) };
  }
  const access = bearer ? throughHub(hubRoutes(() => Promise.resolve(bearer))) : DIRECTLY;
  const endpoint = await access.read();
  return endpoint?.judge ? { ...endpointModel(endpoint, access.send), decides: true } : null;
}
