import { untrack } from 'svelte';
import type { WithRefs } from '../shared/calls';
import { toFailure, type Failure } from '../shared/errors';
import type { ArgumentsOf, OperationName, ResultOf } from '../api';
import { app } from './app.svelte';

/** Agents share the engine with the views, so a view rests this many times as long as it read. */
const REST_FACTOR = 6;
const MAX_REST_MS = 5_000;

/**
 * The answer to a read, kept fresh while its component lives. One call runs at a time: new arguments
 * follow at once, and changes to the store after a rest. Null arguments ask nothing.
 */
export class Live<Name extends OperationName> {
  value = $state.raw<ResultOf<Name>>();
  failure = $state.raw<Failure>();
  /** The arguments that `value` answers, which lag behind the present ones while a call runs. */
  answered = $state.raw<ArgumentsOf<Name>>();

  #wanted = { json: 'null', revision: 0 };
  #asked = this.#wanted;
  #running = false;
  #restUntil = 0;
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(
    private readonly tool: Name,
    private readonly args: () => ArgumentsOf<Name> | WithRefs<ArgumentsOf<Name>> | null,
  ) {
    $effect(() => {
      // While another tab takes the database over, the last answer stays.
      if (!app.usable) return;
      this.#wanted = { json: JSON.stringify(args()), revision: app.revision };
      untrack(() => this.#next());
    });
    $effect(() => {
      const next = (): void => this.#next();
      document.addEventListener('visibilitychange', next);
      return () => {
        document.removeEventListener('visibilitychange', next);
        clearTimeout(this.#timer);
        this.#wanted = this.#asked;
      };
    });
  }

  /** Asks again, without a rest. */
  refresh(): void {
    if (!app.usable) return;
    this.#wanted = { json: JSON.stringify(this.args()), revision: app.revision };
    this.#asked = { json: '', revision: 0 };
    this.#next();
  }

  #next(): void {
    clearTimeout(this.#timer);
    if (this.#running) return;
    if (this.#wanted.json !== this.#asked.json) return void this.#run();
    if (this.#wanted.revision === this.#asked.revision || document.hidden) return;
    this.#timer = setTimeout(() => void this.#run(), this.#restUntil - performance.now());
  }

  async #run(): Promise<void> {
    this.#asked = this.#wanted;
    const args = JSON.parse(this.#asked.json) as ArgumentsOf<Name> | null;
    const start = performance.now();
    this.#running = true;
    try {
      this.value = args ? await app.engine.call(this.tool, args) : undefined;
      this.failure = undefined;
    } catch (error) {
      this.value = undefined;
      this.failure = toFailure(error);
    }
    this.answered = args ?? undefined;
    const now = performance.now();
    this.#restUntil = now + Math.min(MAX_REST_MS, REST_FACTOR * (now - start));
    this.#running = false;
    this.#next();
  }
}
