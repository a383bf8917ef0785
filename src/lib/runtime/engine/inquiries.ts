import type { FromEngine } from '../../protocol/messages';
import { resultOf, type Outcome } from '../../shared/calls';
import { remoteRepository, type Repository } from '../../shared/repository';

const CANCELLED: Outcome = { failure: { error: 'cancelled', message: 'The call was cancelled.' } };

/** The questions that running calls have put to their callers, by way of the hub. */
export class Inquiries {
  readonly #open = new Map<string, (outcome: Outcome) => void>();

  constructor(
    private readonly send: (message: FromEngine) => void,
    private readonly randomId: () => string,
  ) {}

  /** The checkout of the call `id`. A question ends with its answer, or with the call. */
  repositoryOf(id: string, signal: AbortSignal): Repository {
    return remoteRepository(async (inquiry) => {
      const turn = this.randomId();
      const cancel = (): void => this.answer(turn, CANCELLED);
      const answered = new Promise<Outcome>((resolve) => this.#open.set(turn, resolve));
      signal.addEventListener('abort', cancel);
      if (signal.aborted) cancel();
      else this.send({ type: 'inquiry', id, turn, inquiry });
      const outcome = await answered;
      signal.removeEventListener('abort', cancel);
      return resultOf(outcome);
    });
  }

  answer(turn: string, outcome: Outcome): void {
    this.#open.get(turn)?.(outcome);
    this.#open.delete(turn);
  }
}
