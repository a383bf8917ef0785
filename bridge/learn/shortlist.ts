/** The best passages of a stream. The engine reads them in batches, so that only those are held. */
import type { ArgumentsOf, ResultOf } from '../../src/lib/protocol/operations';
import { resultOf, type Request } from '../../src/lib/shared/calls';
import type { Passage, Suggestion } from '../../src/lib/shared/suggestions';
import type { HubClient } from '../client';

/** Small enough that an agent's search does not wait long behind one. */
const BATCH = { passages: 400, chars: 200_000 };

export interface Asking {
  client: Pick<HubClient, 'call'>;
  place: Request['project'];
  seen: string[];
  limit: number;
}

export class Shortlist {
  /** The best first. */
  best: Suggestion[] = [];
  /** What the engine calls the project, once it has been asked. */
  project = '';

  #batch: Passage[] = [];
  #chars = 0;
  #asking: Promise<void> = Promise.resolve();

  constructor(private readonly asking: Asking) {}

  async add(passage: Passage): Promise<void> {
    this.#chars += passage.text.length + (passage.before?.length ?? 0);
    if (this.#batch.push(passage) < BATCH.passages && this.#chars < BATCH.chars) return;
    // The caller reads on while the engine works on one batch.
    await this.#asking;
    this.#asking = this.#ask();
    this.#asking.catch(() => undefined);
  }

  async finish(): Promise<void> {
    await this.#asking;
    if (this.#batch.length > 0) await this.#ask();
  }

  async #ask(): Promise<void> {
    const { client, place, seen, limit } = this.asking;
    const args: ArgumentsOf<'hook_capture'> = {
      passages: this.#batch.splice(0),
      limit,
      seen: [...seen, ...this.best.map(({ id }) => id)],
      floor: this.best[limit - 1]?.score,
    };
    this.#chars = 0;
    const { project, suggestions } = resultOf<ResultOf<'hook_capture'>>(
      await client.call({ tool: 'hook_capture', args, project: place, caller: 'person' }),
    );
    this.project = project;
    this.best = [...this.best, ...suggestions].sort((a, b) => b.score - a.score).slice(0, limit);
  }
}
