/** Reads a call's arguments: mends what clients are known to garble, checks them, and names those that do nothing. */
import { z } from 'zod';
import { invalid, type MemoraError } from '../shared/errors';
import { preview } from '../shared/preview';
import { commaSeparated } from '../text/comparable';
import type { Call } from '../features/call';
import { otherProjects } from '../features/projects/unknown';
import { readProject } from './inputs';
import type { Operation } from './operation';
import { plainProblem } from './plain';
import type { Snapshot } from '../store/state/snapshot';
import { isRecord } from '../shared/json';

export interface JsonSchema {
  type?: string;
  description?: string;
  default?: unknown;
  enum?: unknown[];
  items?: JsonSchema;
  properties?: Record<string, JsonSchema>;
  required?: string[];
  separator?: ',';
}

/** The arguments that have an error code of their own, as in the Python Memora. */
const CODES: Record<string, string> = {
  follow: 'invalid_follow',
  fields: 'invalid_fields',
  entries: 'invalid_batch',
  metadata_filters: 'invalid_filters',
  status: 'invalid_status',
  closed_reason: 'invalid_closed_reason',
  priority: 'invalid_priority',
  severity: 'invalid_severity',
};

/** Keys that only cost an agent tokens: some clients drop them, and the engine checks them anyway. */
const NOISE = new Set([
  '$schema',
  'propertyNames',
  'pattern',
  'minLength',
  'maxLength',
  'maxItems',
  'additionalProperties',
  'separator',
]);

/** Nor does it need telling that an id or a count starts at 0 or 1, and has no upper end. */
function isNoise(key: string, value: unknown): boolean {
  if (key === 'minimum' && (value === 0 || value === 1)) return true;
  return NOISE.has(key) || Math.abs(value as number) === Number.MAX_SAFE_INTEGER;
}

const schemas = new WeakMap<Operation, JsonSchema>();

function schemaOf(operation: Operation): JsonSchema {
  if (!schemas.has(operation))
    schemas.set(operation, z.toJSONSchema(operation.schema, { io: 'input' }) as JsonSchema);
  return schemas.get(operation)!;
}

/** As agents and the docs are shown it. */
export function inputSchemaOf(operation: Operation): JsonSchema {
  const json = JSON.stringify(schemaOf(operation), (key, value: unknown) =>
    isNoise(key, value) ? undefined : value,
  );
  return JSON.parse(json) as JsonSchema;
}

/** With `refs`, a `Ref` may stand for a memory's number there. */
export function parseArguments(
  operation: Operation,
  given: unknown,
  refs?: Snapshot,
): Record<string, unknown> {
  const schema = schemaOf(operation);
  const result = operation.schema.safeParse(mend(given ?? {}, schema, refs), { reportInput: true });
  if (result.success) return result.data;
  const issue = result.error.issues[0]!;
  throw explain(issue, schema).plainly(plainProblem(issue, problemOf(issue)));
}

/** A sentence for each argument that does nothing in this call. One at its default asked for nothing. */
export function idleWarnings(
  operation: Operation,
  args: Record<string, unknown>,
  call: Call,
): string[] {
  const { properties = {} } = schemaOf(operation);
  const idle = operation.idle?.(args, call) ?? {};
  const warnings = Object.entries(idle).flatMap(([path, reason]) => {
    const name = path.split('.')[0]!;
    const asked = args[name] !== undefined && args[name] !== properties[name]?.default;
    return reason && asked ? [`${path} had no effect: ${reason}.`] : [];
  });
  const { project } = args;
  const reads = operation.input.project === readProject && typeof project === 'string';
  const others = reads && !idle.project && otherProjects(call, project);
  return others ? [`There is no project "${project}". ${others}`, ...warnings] : warnings;
}

function mend(value: unknown, schema: JsonSchema | undefined, refs?: Snapshot): unknown {
  if (!schema?.type) return value;
  if (refs && schema.type === 'integer' && isRecord(value))
    return refs.requireNumber(String(value.uid));
  if (schema.type === 'string') {
    if (typeof value === 'string') return value.toWellFormed();
    return typeof value === 'number' ? String(value) : value;
  }
  const parsed = typeof value === 'string' ? fromString(value, schema.type) : value;
  if (schema.type === 'array') {
    if (Array.isArray(parsed)) return parsed.map((item) => mend(item, schema.items, refs));
    // One item may come bare, but an array that was cut short is not one.
    if (typeof value === 'string' && /^\s*\[\s*["{]/.test(value)) return value;
    const items = typeof value === 'string' && isWordList(schema) ? commaSeparated(value) : [value];
    return items.map((item) => mend(item, schema.items));
  }
  const { properties } = schema;
  if (!properties || !isRecord(parsed)) return parsed;
  return Object.fromEntries(
    Object.entries(parsed)
      .filter(([, inner]) => inner !== null && inner !== undefined)
      .map(([key, inner]) => [
        key,
        mend(inner, Object.hasOwn(properties, key) ? properties[key] : undefined, refs),
      ]),
  );
}

/** Tags, ids and choices may come as `a,b`. A comma in a fact is a part of it. */
function isWordList({ separator, items }: JsonSchema): boolean {
  return separator !== undefined || items?.type === 'integer' || items?.enum !== undefined;
}

function fromString(text: string, type: string): unknown {
  const trimmed = text.trim();
  const source =
    type === 'integer'
      ? trimmed.replace(/^#/, '')
      : type === 'boolean'
        ? trimmed.toLowerCase()
        : trimmed;
  try {
    return JSON.parse(source);
  } catch {
    return text;
  }
}

function explain(issue: z.core.$ZodIssue, schema: JsonSchema): MemoraError {
  const path = issue.path
    .map((key) => (typeof key === 'number' ? `[${key}]` : `.${String(key)}`))
    .join('');
  const code = CODES[String(issue.path[0])];
  if (issue.code === 'unrecognized_keys') {
    const parent = issue.path.reduce<JsonSchema | undefined>(
      (inner, key) => (typeof key === 'number' ? inner?.items : inner?.properties?.[String(key)]),
      schema,
    );
    const valid = Object.keys(parent?.properties ?? {}).join(', ') || 'none';
    const name = `${path}.${preview(issue.keys[0] ?? '', 60)}`.slice(1);
    return invalid(name, `is not an argument here. The valid ones: ${valid}.`, code);
  }
  return invalid(path.slice(1) || 'arguments', problemOf(issue), code);
}

function problemOf(issue: z.core.$ZodIssue): string {
  if (issue.input === undefined && issue.code === 'invalid_type') return 'is required.';
  const got = (): string => preview(JSON.stringify(issue.input) ?? 'nothing', 40);
  switch (issue.code) {
    case 'invalid_type': {
      const names: Record<string, string> = {
        int: 'a whole number',
        record: 'an object',
        object: 'an object',
        array: 'an array',
      };
      return `must be ${names[issue.expected] ?? `a ${issue.expected}`}, but is ${got()}.`;
    }
    case 'invalid_value':
      return `must be one of ${issue.values.map(String).join(', ')}, but is ${got()}.`;
    case 'too_big':
    case 'too_small': {
      const bound =
        issue.code === 'too_big' ? `at most ${issue.maximum}` : `at least ${issue.minimum}`;
      const size = (issue.input as { length?: number }).length;
      if (size === undefined) return `must be ${bound}, but is ${got()}.`;
      const unit = issue.origin === 'string' ? 'characters' : 'items';
      return `must have ${bound} ${unit}, but has ${size}.${issue.code === 'too_big' ? ' Split it up.' : ''}`;
    }
    default:
      return issue.message;
  }
}
