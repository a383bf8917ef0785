/** A call of an operation and its answer, as they travel between the bridge and the engine. */
import type { Checkout } from './checkout';
import { MemoraError, type Failure } from './errors';
import type { Suggestion } from './suggestions';

export interface Request {
  /** The same for every attempt at a call, which then takes effect once. */
  id: string;
  tool: string;
  args: unknown;
  /** The caller's project by any of its names, or `*`, or the checkout that leads to it. */
  project: string | Checkout;
  /** Agents get paged results. Only `person` may call the operations meant for people. */
  caller: 'agent' | 'script' | 'person';
  /** The client's name, for the history. */
  agent?: string;
  /** Whether the caller works in a git checkout, and answers questions about it. */
  inCheckout?: boolean;
  /** The hub adds those that the facts of an absorb may come from. */
  suggestions?: Suggestion[];
}

export const APP = { caller: 'person', agent: 'app' } as const;

/** The app gets its errors in a person's words, and may name a memory by its uid. */
export function isFromApp({ caller, agent }: Request): boolean {
  return caller === APP.caller && agent === APP.agent;
}

/** A memory, wherever an argument takes its number. Unlike a provisional number, it cannot come to mean another. */
export interface Ref {
  uid: string;
}

export const refTo = ({ uid }: Ref): Ref => ({ uid });

export type WithRefs<T> = T extends number
  ? T | Ref
  : T extends object
    ? { [Key in keyof T]: WithRefs<T[Key]> }
    : T;

/**
 * `project` is what the caller's project is called, unless the request said just that. `wrote` tells
 * the app the request id of the call's last transaction.
 */
export type Outcome = { result: unknown; project?: string; wrote?: string } | { failure: Failure };

export function resultOf<T>(outcome: Outcome): T {
  if ('failure' in outcome) throw MemoraError.from(outcome.failure);
  return outcome.result as T;
}

/** What `memora mcp` and `memora call` do with the caller's files. `path` names the argument with the path. */
export interface FileAccess {
  /** Before the call, the file goes into the argument `into` as base64. */
  read?: { path: string; into: string; maxBytes: number };
  /** After the call, the result's `file` is saved. Only a file that starts with `mark` is replaced. */
  write?: { path: string; fallback?: string; mark?: string };
}

/** The engine gives `file`. Once that has been saved, the caller gets `path` in its place. */
export interface FileResult {
  file?: { encoding: 'base64' | 'utf8'; data: string };
  path?: string;
}
