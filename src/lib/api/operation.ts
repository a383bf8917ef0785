import { z } from 'zod';
import type { Call } from '../features/call';
import type { Idle } from './idle';
import type { FileAccess } from '../shared/calls';

interface Declaration<Name extends string, Shape extends z.ZodRawShape, Result> {
  name: Name;
  description: string;
  input: Shape;
  effect: 'reads' | 'writes' | 'destroys';
  /** `core` is listed to agents by default and `all` on request. Agents cannot call `people`. */
  audience: 'core' | 'all' | 'people';
  files?: FileAccess;
  /** Its result is given as it is, without the drift that the records of any other gain in a checkout. */
  unmarked?: true;
  /** The arguments, or parts of one, that the others put out of effect. The result warns of them. */
  idle?(
    args: z.output<z.ZodObject<Shape>>,
    call: Call,
  ): Idle<NoInfer<keyof Shape | `${keyof Shape & string}.${string}`>>;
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
