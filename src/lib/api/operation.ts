import { z } from 'zod';
import type { Call } from '../features/call';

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

export const readByPeople = { effect: 'reads', audience: 'people' } as const;

/** Declares an operation once, for MCP, the app, the CLI and the docs. */
export function operation<const Name extends string, Shape extends z.ZodRawShape, Result>(
  declaration: Declaration<Name, Shape, Result>,
): Operation<Name, Shape, Result> {
  return {
    ...declaration,
    schema: z.strictObject(declaration.input) as unknown as z.ZodObject<Shape>,
  };
}
