/** What chat can do. Each function is a narrow door to a shared operation, and has its checks. */
import { z } from 'zod';
import { invalid } from '../../shared/errors';
import { create } from '../../api/create';
import { digest } from '../../api/digest';
import { mergeMemories } from '../../api/duplicates';
import { remove, update } from '../../api/edit';
import { get } from '../../api/get';
import { link } from '../../api/links';
import { hybridSearch } from '../../api/search';
import type { ReplySchema } from '../../model/ports';
import { isRecord } from '../../model/metadata';

const { memory_id } = update.input;
const tags = update.input.tags.unwrap().min(1);
const { from_id, to_id } = link.input;
const { source_id, target_id } = mergeMemories.input;

const declare = <Shape extends z.ZodRawShape>(
  effect: 'reads' | 'writes' | 'destroys',
  about: string,
  input: Shape,
): { changes: boolean; about: string; schema: z.ZodObject<Shape, z.core.$strict> } => ({
  changes: effect !== 'reads',
  about,
  schema: z.strictObject(input),
});

export const FUNCTIONS = {
  answer: declare('reads', 'a question, or anything else', {}),
  search: declare(hybridSearch.effect, 'list memories about something', {
    query: hybridSearch.input.query,
  }),
  get: declare(get.effect, 'show a memory', { memory_id: get.input.memory_id }),
  history: declare(get.effect, 'show its earlier versions', { memory_id: get.input.memory_id }),
  digest: declare(digest.effect, 'summarise a topic', { topic: digest.input.topic }),
  create: declare(create.effect, 'remember something new', {
    content: create.input.content,
    kind: z.enum(['note', 'todo']),
  }),
  update: declare(update.effect, 'replace its text', {
    memory_id,
    content: update.input.content.unwrap(),
  }),
  tag: declare(update.effect, 'add tags', { memory_id, tags }),
  untag: declare(update.effect, 'take tags off', { memory_id, tags }),
  link: declare(link.effect, 'link two memories', {
    from_id,
    to_id,
    edge_type: link.input.edge_type.unwrap(),
  }),
  merge: declare(mergeMemories.effect, 'merge the source into the target', {
    source_id,
    target_id,
  }),
  close: declare(update.effect, 'mark a TODO or an issue as done', { memory_id }),
  delete: declare(remove.effect, 'move a memory to the trash', {
    memory_id: remove.input.memory_id,
  }),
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
  if (!name || !isRecord(given)) throw invalid('function', `must be one of ${NAMES.join(', ')}.`);
  const parsed = FUNCTIONS[name].schema.safeParse(given.arguments ?? {});
  if (parsed.success) return { function: name, arguments: parsed.data } as FunctionCall;
  const [issue] = parsed.error.issues;
  throw invalid(issue!.path.join('.') || 'arguments', issue!.message.replace(/\.?$/, '.'));
}

export function objectOf(properties: Record<string, ReplySchema>): ReplySchema {
  const required = Object.keys(properties);
  return { type: 'object', properties, required, additionalProperties: false };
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
