import { z } from 'zod';
import type { Origin } from '../log/change-log';
import type { Transaction } from '../log/transaction';
import type { Store } from '../store';

/** One running call, as a handler sees it. */
export interface Call {
  store: Store;
  /** The caller's project. The app's is `*`. */
  project: string;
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
  /** Writes a transaction from an export, under the request id and clocks that it has there. */
  replay(origin: Omit<Origin, 'lease'>, body: (tx: Transaction) => void): void;
  /** What an earlier attempt at this call returned from that step. */
  written(step: number): { reply?: unknown } | undefined;
}

/** What the relay and `memora call` do with the caller's files. `path` names the argument with the path. */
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

interface Declaration<Name extends string, Shape extends z.ZodRawShape, Result> {
  name: Name;
  description: string;
  input: Shape;
  effect: 'reads' | 'writes' | 'destroys';
  /** `core` is listed to agents by default and `all` on request. Agents cannot call `people`. */
  audience: 'core' | 'all' | 'people';
  files?: FileAccess;
  run(args: z.output<z.ZodObject<Shape>>, call: Call): Result | Promise<Result>;
}

export interface Operation<
  Name extends string = string,
  Shape extends z.ZodRawShape = z.ZodRawShape,
  Result = unknown,
> extends Declaration<Name, Shape, Result> {
  schema: z.ZodObject<Shape>;
}

/** Declares an operation once, for MCP, the app, the CLI and the docs. */
export function operation<const Name extends string, Shape extends z.ZodRawShape, Result>(
  declaration: Declaration<Name, Shape, Result>,
): Operation<Name, Shape, Result> {
  return {
    ...declaration,
    schema: z.strictObject(declaration.input) as unknown as z.ZodObject<Shape>,
  };
}
