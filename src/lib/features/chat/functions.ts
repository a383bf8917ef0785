/** What chat can do. Each function is a narrow door to a shared operation, and has its checks. */
import { EDGE_TYPES } from '../../model/edges';
import { id, memoryText, query, tags } from '../../model/schemas';
import { z } from 'zod';
import { invalid } from '../../shared/errors';
import { objectOf } from '../counsel/reply';
import type { ReplySchema } from '../../model/ports';
import { isRecord } from '../../shared/json';

const memory = { memory_id: id };
const tagged = { ...memory, tags: tags.min(1) };

const declare = <Shape extends z.ZodRawShape>(
  effect: 'reads' | 'changes',
  about: string,
  input: Shape,
): { changes: boolean; about: string; schema: z.ZodObject<Shape, z.core.$strict> } => ({
  changes: effect === 'changes',
  about,
  schema: z.strictObject(input),
});

export const FUNCTIONS = {
  answer: declare('reads', 'a question, or anything else', {}),
  search: declare('reads', 'list memories about something', { query }),
  get: declare('reads', 'show a memory', memory),
  history: declare('reads', 'show its earlier versions', memory),
  digest: declare('reads', 'summarise a topic', { topic: query }),
  create: declare('changes', 'remember something new', {
    content: memoryText,
    kind: z.enum(['note', 'todo']),
  }),
  update: declare('changes', 'replace its whole text', { ...memory, content: memoryText }),
  replace: declare('changes', 'change a part of its text', {
    ...memory,
    from: z.string().min(1),
    to: z.string(),
  }),
  append: declare('changes', 'add a sentence to it', { ...memory, content: memoryText }),
  tag: declare('changes', 'add tags', tagged),
  untag: declare('changes', 'take tags off', tagged),
  link: declare('changes', 'link two memories', {
    from_id: id,
    to_id: id,
    edge_type: z.enum(EDGE_TYPES),
  }),
  merge: declare('changes', 'merge the source into the target', { source_id: id, target_id: id }),
  close: declare('changes', 'mark a TODO or an issue as done', memory),
  delete: declare('changes', 'move a memory to the trash', memory),
  move: declare('changes', 'move it to another project', { ...memory, project: z.string().min(1) }),
  pin: declare('changes', 'make it a standing rule', memory),
  unpin: declare('changes', 'make it an ordinary note again', memory),
};

export type FunctionName = keyof typeof FUNCTIONS;
export type ArgumentsFor<Name extends FunctionName> = z.output<(typeof FUNCTIONS)[Name]['schema']>;
export type FunctionCall<Names extends FunctionName = FunctionName> = {
  [Name in Names]: { function: Name; arguments: ArgumentsFor<Name> };
}[Names];

export type ReadName = 'answer' | 'search' | 'get' | 'history' | 'digest';
export type ChangeCall = FunctionCall<Exclude<FunctionName, ReadName>>;

export const NAMES = Object.keys(FUNCTIONS) as FunctionName[];

export function isChange(call: FunctionCall): call is ChangeCall {
  return FUNCTIONS[call.function].changes;
}

export function parseCall(given: unknown): FunctionCall {
  const name = NAMES.find((known) => isRecord(given) && given.function === known);
  if (!name || !isRecord(given))
    throw invalid('function', `must be one of ${NAMES.join(', ')}.`).plainly(
      'Chat cannot do that.',
    );
  const parsed = FUNCTIONS[name].schema.safeParse(given.arguments ?? {});
  if (parsed.success) return { function: name, arguments: parsed.data } as FunctionCall;
  const [issue] = parsed.error.issues;
  throw invalid(issue!.path.join('.') || 'arguments', issue!.message.replace(/\.?$/, '.')).plainly(
    'Chat could not make that out. Put it another way.',
  );
}

/** Bounds are left out, since not every grammar engine has them. `parseCall` checks them. */
function plain({ type, enum: options, items, properties }: ReplySchema): ReplySchema {
  if (properties) {
    const entries = Object.entries(properties).map(([key, inner]) => [key, plain(inner)] as const);
    return objectOf(Object.fromEntries(entries));
  }
  return { type, ...(options && { enum: options }), ...(items && { items: plain(items) }) };
}

export function callSchema(): ReplySchema {
  return {
    anyOf: NAMES.map((name) =>
      objectOf({
        function: { type: 'string', enum: [name] },
        arguments: plain(z.toJSONSchema(FUNCTIONS[name].schema, { io: 'input' }) as ReplySchema),
      }),
    ),
  };
}
