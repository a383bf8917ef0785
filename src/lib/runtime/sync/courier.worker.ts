/** Carries ciphertext for a tab whose hub is down. Its script alone may reach the sync endpoint. */
import { expose } from 'comlink';
import type { Outcome } from '../../shared/calls';
import { toFailure } from '../../shared/errors';
import type { Target } from '../../shared/sync';
import { openShelf } from '../../protocol/sync/enrol';
import { answerFor } from '../../protocol/sync/relay';
import type { Shelf } from '../../protocol/sync/shelf';

let shelf: Shelf | undefined;

function carry(target: Target, method: string, args: string): Promise<Outcome> {
  shelf ??= openShelf(target, { fetch: (url, init) => fetch(url, init) });
  return answerFor(shelf, method, args).then(
    (result) => ({ result }),
    (error: unknown) => ({ failure: toFailure(error) }),
  );
}

export type Courier = typeof carry;

expose(carry);
