import { z } from 'zod';
import { LIMITS } from '../shared/limits';
import { id } from './inputs';

const text = z.string().trim().min(1).optional();

type Named<Shape extends z.ZodRawShape> = z.ZodObject<{ id: typeof id; text: typeof text } & Shape>;

/** Memories as `{id}`, or statements as `{id, text}`. Some clients refuse a union, so a bare id is only read as one. */
export function statements<Shape extends z.ZodRawShape>(
  more: Shape,
): z.ZodType<z.output<Named<Shape>>[], (number | z.input<Named<Shape>>)[]> {
  const item = z.preprocess(
    (given) =>
      /^#?\d+$/.test(String(given)) ? { id: Number(String(given).replace('#', '')) } : given,
    z.strictObject({ id, text, ...more }),
  );
  return z.array(item).max(3 * LIMITS.factsPerCall) as never;
}
