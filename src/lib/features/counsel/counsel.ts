import { messageOf } from '../../shared/errors';
import type { Adviser, Models, Prompt } from '../../model/ports';
import { parseReply } from './reply';

/** All that one call may spend on the language model. Older agents give a call a minute. */
export const BUDGET_MS = 20_000;

/** One call's use of the language model. It never throws: the caller can always do without. */
export class Counsel {
  /** Why the model was not heard, as the end of a sentence. */
  problem: string | undefined;

  #leftMs: number;
  #adviser: Promise<Adviser | null> | undefined;

  /** A model `onTrial` is being measured, and decides whatever the settings say. */
  constructor(
    private readonly models: Models,
    private readonly options: { budgetMs?: number; onTrial?: boolean } = {},
  ) {
    this.#leftMs = options.budgetMs ?? BUDGET_MS;
  }

  adviser(): Promise<Adviser | null> {
    return (this.#adviser ??= this.models.adviser?.().catch(() => null) ?? Promise.resolve(null));
  }

  async mayDecide(): Promise<boolean> {
    const adviser = await this.adviser();
    return adviser !== null && (adviser.decides || this.options.onTrial === true);
  }

  /** `read` checks the reply, as JSON if the prompt has a schema, and throws if it is of no use. */
  async ask<T>(
    prompt: (context: number) => Prompt,
    read: (reply: unknown) => T,
  ): Promise<{ value: T; model: string } | undefined> {
    const adviser = await this.adviser();
    if (!adviser) this.problem = 'no language model is loaded. Load one in the app’s settings.';
    if (!adviser || this.#leftMs <= 0) return undefined;

    const stop = new AbortController();
    const started = performance.now();
    let timer: ReturnType<typeof setTimeout> | undefined;
    const late = new Promise<never>((_, reject) => {
      timer = setTimeout(() => {
        this.#leftMs = 0;
        reject(new Error('it ran out of its time.'));
        stop.abort();
      }, this.#leftMs);
    });
    try {
      const asked = prompt(adviser.context);
      const reply = await Promise.race([late, adviser.complete(asked, { signal: stop.signal })]);
      return { value: read(asked.schema ? parseReply(reply) : reply), model: adviser.name };
    } catch (error) {
      this.problem = `${adviser.name} gave no answer: ${messageOf(error)}`;
      return undefined;
    } finally {
      clearTimeout(timer);
      this.#leftMs -= performance.now() - started;
      if (this.#leftMs <= 0) this.problem ??= `${adviser.name} ran out of its time.`;
    }
  }
}

const counsels = new WeakMap<object, Counsel>();

/** The same one for all facts of a call, so that they share its time. */
export function counselOf(call: { store: { models: Models } }): Counsel {
  if (!counsels.has(call)) counsels.set(call, new Counsel(call.store.models));
  return counsels.get(call)!;
}
