import type { Checkout } from '../shared/checkout';
import type { Repository } from '../shared/repository';
import type { Suggestion } from '../shared/suggestions';
import type { Origin } from '../store/log/change-log';
import type { Transaction } from '../store/log/transaction';
import type { Applied } from '../store/rows';
import type { Store } from '../store/store';

/** One running call, as a handler sees it. */
export interface Call {
  store: Store;
  /** The caller's project. The app's is `*`. */
  project: string;
  /** The name of the project that a checkout leads to, which is put on record unless in a rehearsal. */
  enter(checkout: Checkout, rehearsal: boolean): string;
  /** The git checkout that the caller works in. */
  repository?: Repository;
  /** The waiting suggestions that the facts of an absorb may come from. */
  suggestions?: Suggestion[];
  /** Whether a long result must be paged, as for an agent. */
  paged: boolean;
  /** Throws if the caller has given up. */
  checkCancelled(): void;
  progress(done: number, total: number): void;
  /**
   * Makes the call's one transaction. What `body` returns is kept as the answer to a retry, so it
   * should be the call's result. A call that writes in several steps numbers them.
   */
  write<T>(body: (tx: Transaction) => T, step?: number): T;
  /** Records what the call has found out in passing. On a full disk that is dropped, and the call goes on. */
  writeAside(body: (tx: Transaction) => void): void;
  /** Writes a transaction from an export, under the request id and clocks that it has there. */
  replay(origin: Omit<Origin, 'lease'>, body: (tx: Transaction) => void): void;
  /** What an earlier attempt at this call returned from that step. */
  written<T = unknown>(step: number): Applied<T> | undefined;
}
