/** What the store builds its conditions and orders from. Nothing outside it looks into them. */
import { KINDS, TYPED } from '../../model/kinds';
import type { Value } from './database';

/** A condition on memories, under the alias `m`. */
export interface Where {
  sql: string;
  values: Value[];
}

/** The terms of an `ORDER BY` on memories, under the alias `m`. */
export interface Order {
  terms: string;
}

export function where(sql: string, ...values: Value[]): Where {
  return { sql, values };
}

/** Follows a value that must be in a list, which is bound as JSON. */
export const IN_LIST = 'IN (SELECT value FROM json_each(?))';

export function oneOf(expression: string, values: readonly Value[]): Where {
  return where(`${expression} IN (${values.map(() => '?').join()})`, ...values);
}

/** The `AppKind` of the memory `m`. */
export const APP_KIND = `CASE m.metadata ->> 'type'
  ${[...TYPED].map(([type, kind]) => `WHEN '${type}' THEN '${KINDS[kind].app}'`).join(' ')} ELSE 'note' END`;

/** The path of the memory `m` in the hierarchy. */
export const PATH = `m.metadata -> '$.hierarchy.path'`;

/** The file of `sourceOf`, and the name of the branch, of the memory `m`. */
export const SOURCE_FILE = `coalesce(m.metadata ->> 'rule_file',
  iif(m.metadata ->> 'source_line', m.metadata ->> 'source', NULL))`;
export const BRANCH_NAME = `m.branch ->> 'branch'`;
