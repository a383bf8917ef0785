import { proxy, wrap, type Remote } from 'comlink';
import { MemoraError } from '../../shared/errors';
import { Mutex } from '../../shared/mutex';
import type { LanguageModel, Listening, Prompt } from '../../model/ports';
import type { Choice } from './choices';
import type { LanguageWorker, Reply } from './worker-api';

interface Running {
  api: Remote<LanguageWorker>;
  /** Ends the worker, and with that every call that waits for it. */
  end(reason: Error): void;
  ended: Promise<never>;
}

export interface Hosting {
  spawn(): Worker;
  bearer(): Promise<string | undefined>;
  onProgress(share: number): void;
}

/** A worker that has not stopped this long after it was told to is taken for hung. */
const STOP_MS = 15_000;

/** A model in a worker, one request at a time. A worker that fails is replaced, from the cache. */
export class BrowserModel implements LanguageModel {
  readonly name: string;
  readonly context: number;

  #running: Running | undefined;
  #closed = false;
  readonly #turns = new Mutex();

  constructor(
    private readonly choice: Choice,
    private readonly hosting: Hosting,
  ) {
    this.name = choice.name;
    this.context = choice.context;
  }

  async load(): Promise<void> {
    await this.#turns.run(() => this.#loaded());
  }

  /** Cancels a download too. */
  close(): void {
    this.#closed = true;
    this.#running?.end(unloaded());
  }

  complete(prompt: Prompt, listening: Listening = {}): Promise<string> {
    const { signal } = listening;
    const finished = this.#turns.run(() =>
      this.#attempt(prompt, listening).catch((error: unknown) => {
        if (error instanceof MemoraError && error.code === 'device_lost')
          return this.#attempt(prompt, listening);
        throw error;
      }),
    );
    // Whoever stops it need not wait for the worker.
    return new Promise((resolve, reject) => {
      signal?.addEventListener('abort', () => reject(signal.reason), { once: true });
      finished.then(resolve, reject);
    });
  }

  async #attempt(prompt: Prompt, { signal, onText }: Listening): Promise<string> {
    signal?.throwIfAborted();
    const running = await this.#loaded();
    signal?.throwIfAborted();
    let hung: ReturnType<typeof setTimeout> | undefined;
    const stop = (): void => {
      void running.api.interrupt();
      hung = setTimeout(() => running.end(unloaded()), STOP_MS);
    };
    signal?.addEventListener('abort', stop);
    try {
      const hear = proxy((text: string) => void (signal?.aborted || onText?.(text)));
      return await textOf(running, running.api.complete(prompt, hear));
    } finally {
      signal?.removeEventListener('abort', stop);
      clearTimeout(hung);
    }
  }

  async #loaded(): Promise<Running> {
    if (this.#running) return this.#running;
    const bearer = await this.hosting.bearer();
    if (this.#closed) throw unloaded();
    const worker = this.hosting.spawn();
    let reject: (reason: Error) => void;
    const running: Running = {
      api: wrap<LanguageWorker>(worker),
      ended: new Promise<never>((_, fail) => (reject = fail)),
      end: (reason) => {
        worker.terminate();
        if (this.#running === running) this.#running = undefined;
        reject(reason);
      },
    };
    running.ended.catch(() => undefined);
    worker.addEventListener('error', ({ message }) =>
      running.end(
        new MemoraError(
          'model_failed',
          `The model’s worker stopped: ${message || 'its code could not be loaded'}. Try again.`,
        ),
      ),
    );
    this.#running = running;
    await textOf(running, running.api.load(this.choice, bearer, proxy(this.hosting.onProgress)));
    return running;
  }
}

const unloaded = (): MemoraError => new MemoraError('cancelled', 'The model was unloaded.');

async function textOf(running: Running, call: Promise<Reply>): Promise<string> {
  const reply = await Promise.race([call, running.ended]);
  if ('text' in reply) return reply.text;
  const error = MemoraError.from(reply.failure);
  if (error.code !== 'context_exceeded') running.end(error);
  throw error;
}
