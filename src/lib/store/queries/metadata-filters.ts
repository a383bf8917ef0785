/** `metadata_filters` as a condition. docs/search.md has the rules. */
import { hierarchyPath } from '../../model/metadata';
import { isRecord } from '../../shared/json';
import { invalid, type MemoraError } from '../../shared/errors';
import { preview } from '../../shared/preview';
import { canonicalJson, composed } from '../../text/comparable';
import { composedFor } from '../db/functions';
import { IN_LIST, where } from '../db/sql';
import { allOf, ANY, either, not, type Where } from './conditions';

type Operator = (key: string, operand: unknown) => Where;

const OPERATORS: Record<string, Operator> = {
  eq: equal,
  ne: (key, operand) => not(anyOf(key, [operand].flat())),
  in: (key, operand) => anyOf(key, [operand].flat()),
  gt: beyond('>'),
  gte: beyond('>='),
  lt: beyond('<'),
  lte: beyond('<='),
};

const HIERARCHY_KEYS = ['hierarchy', 'hierarchy_path'];

export function withMetadata(filters: Record<string, unknown>): Where {
  return allOf(...Object.entries(filters).map(([key, value]) => conditionOf(key, value)));
}

/**
 * An object without operators is compared whole. Where no memory has an object under that key, it is
 * an operator that does not exist, and finding nothing would be the wrong answer.
 */
export function assertComparable(
  filters: Record<string, unknown>,
  isStored: (condition: Where) => boolean,
): void {
  for (const [key, value] of Object.entries(filters)) {
    if (HIERARCHY_KEYS.includes(key) || !isRecord(value) || hasOperator(value)) continue;
    if (!isStored(hasItem(key, where(`e.type = 'object'`))))
      throw unknownOperator(key, Object.keys(value)[0] ?? '');
  }
}

function conditionOf(key: string, value: unknown): Where {
  if (HIERARCHY_KEYS.includes(key)) return under(key, value);
  if (!isRecord(value) || !hasOperator(value)) return anyOf(key, [value].flat());
  return allOf(
    ...Object.entries(value).map(([name, operand]) => {
      const operator = operatorOf(name);
      if (!operator) throw unknownOperator(key, name);
      return operator(key, operand);
    }),
  );
}

/** Agents know these from other stores, some of which write `$gte`. */
function operatorOf(name: string): Operator | undefined {
  const bare = name.replace(/^\$/, '');
  return Object.hasOwn(OPERATORS, bare) ? OPERATORS[bare] : undefined;
}

function hasOperator(value: object): boolean {
  return Object.keys(value).some(operatorOf);
}

function refused(key: string, problem: string): MemoraError {
  return invalid(`metadata_filters.${preview(key, 60)}`, problem, 'invalid_filters');
}

function unknownOperator(key: string, name: string): MemoraError {
  const names = Object.keys(OPERATORS).join(', ');
  return refused(
    key,
    `"${preview(name, 40)}" is not an operator. Give a value, a list of values, or an object with some of ${names}.`,
  );
}

/** Keys are compared as values and never put into a JSON path, so they may hold any character. */
function hasValue(key: string, { sql, values }: Where): Where {
  return where(
    `EXISTS (SELECT 1 FROM json_each(m.metadata) e WHERE ${composedFor([key], 'e.key')} = ? AND (${sql}))`,
    composed(key),
    ...values,
  );
}

/** The value `e` meets the condition, or is a list with an item that does. */
function hasItem(key: string, test: Where): Where {
  const inList = where(
    `e.type = 'array' AND EXISTS (SELECT 1 FROM (SELECT type, value FROM json_each(e.value)) e WHERE ${test.sql})`,
    ...test.values,
  );
  return hasValue(key, either(test, inList));
}

/** A letter in front keeps a text apart from the JSON that it spells. */
function isAmong(values: unknown[]): Where {
  const wanted = values.map((value) => {
    if (typeof value === 'string') return `t${composed(value)}`;
    return typeof value === 'object' ? `j${canonicalJson(value)}` : value;
  });
  return where(
    `CASE WHEN e.type = 'text' THEN 't' || ${composedFor(wanted, 'e.value')}
       WHEN e.type IN ('array', 'object') THEN 'j' || canonical_json(e.value)
       ELSE e.value END ${IN_LIST}`,
    JSON.stringify(wanted),
  );
}

function lacks(key: string): Where {
  return not(hasValue(key, where(`e.type <> 'null'`)));
}

function equal(key: string, value: unknown): Where {
  return value === null ? lacks(key) : hasValue(key, isAmong([value]));
}

function anyOf(key: string, values: unknown[]): Where {
  if (values.length === 0) return equal(key, []);
  const found = hasItem(key, isAmong(values));
  return values.includes(null) ? either(found, lacks(key)) : found;
}

function beyond(sign: string): Operator {
  return (key, bound) => {
    if (typeof bound === 'number')
      return hasItem(key, where(`e.type IN ('integer', 'real') AND e.value ${sign} ?`, bound));
    if (typeof bound === 'string')
      return hasItem(key, where(`e.type = 'text' AND e.value ${sign} ?`, bound));
    throw refused(key, 'can only be above or below a number or a text.');
  };
}

function under(key: string, value: unknown): Where {
  const segment = (name: string, { sql, values } = ANY): Where =>
    where(
      `EXISTS (SELECT 1 FROM json_each(m.metadata, '$.hierarchy.path')
         WHERE ${composedFor([name], 'value')} = ? AND ${sql})`,
      composed(name),
      ...values,
    );
  if (typeof value === 'string') return segment(value);
  const prefix = hierarchyPath(value);
  if (!prefix) throw refused(key, 'must be a segment or a list of segments.');
  return allOf(...prefix.map((name, index) => segment(name, where('key = ?', index))));
}
