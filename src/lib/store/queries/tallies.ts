/** Counts of the present memories that meet a condition. */
import { hierarchyPath } from '../../model/metadata';
import { DAY_MS } from '../../shared/time';
import type { Database } from '../db/database';
import { APP_KIND, BRANCH_NAME, PATH, SOURCE_FILE } from '../db/sql';
import type { Tally } from '../rows';
import type { Where } from './conditions';
import { PRESENT, type Tables } from '../state/tables';

const GROUPINGS = {
  project: 'm.project',
  agent: 'm.agent',
  kind: APP_KIND,
  type: `CAST(coalesce(m.metadata ->> 'type', 'knowledge') AS TEXT)`,
  tag: 'tag.value',
  branch: BRANCH_NAME,
  source: `CAST(${SOURCE_FILE} AS TEXT)`,
  section: `CAST(m.metadata ->> 'section' AS TEXT)`,
  subsection: `CAST(m.metadata ->> 'subsection' AS TEXT)`,
  month: `strftime('%Y-%m', m.created_at / 1000, 'unixepoch')`,
};

export type Grouping = keyof typeof GROUPINGS;

export class Tallies {
  constructor(
    private readonly db: Database,
    private readonly tables: Tables = PRESENT,
  ) {}

  /** Several counts in one pass over the table. */
  counts<Name extends string>(conditions: Record<Name, Where>, among: Where): Record<Name, number> {
    const named = Object.entries<Where>(conditions);
    return this.db.get(
      `SELECT ${named.map(([name, { sql }]) => `count(*) FILTER (WHERE ${sql}) AS ${name}`).join()}
       FROM ${this.tables.memories} m WHERE ${among.sql}`,
      ...named.flatMap(([, { values }]) => values),
      ...among.values,
    )!;
  }

  by(
    grouping: Grouping,
    { sql, values }: Where,
    order: 'commonest' | 'alphabetical' = 'commonest',
  ): Tally {
    return this.db.json(
      `SELECT json_group_array(json_object('name', name, 'count', count)) FROM (
         SELECT ${GROUPINGS[grouping]} AS name, count(*) AS count
         FROM ${this.tables.memories} m ${grouping === 'tag' ? ', json_each(m.tags) tag' : ''}
         WHERE ${sql} AND name IS NOT NULL
         GROUP BY name ORDER BY ${order === 'commonest' ? 'count DESC,' : ''} name)`,
      ...values,
    );
  }

  /** How many name each file or folder of their repository, the commonest first. */
  byAnchor({ sql, values }: Where): Tally {
    return this.db.all(
      `SELECT anchor.value ->> 'path' AS name, count(DISTINCT m.uid) AS count
       FROM anchors a CROSS JOIN ${this.tables.memories} m ON m.uid = a.uid, json_each(a.body, '$.anchors') anchor
       WHERE ${sql} GROUP BY name ORDER BY count DESC, name`,
      ...values,
    );
  }

  /** How many were written on each day, counted from the midnight `first`. */
  byDay({ sql, values }: Where, first: number): { day: number; count: number }[] {
    return this.db.all(
      `SELECT CAST((created_at - ?1) / ${DAY_MS} AS INTEGER) AS day, count(*) AS count FROM ${this.tables.memories} m
       WHERE created_at >= ?1 AND ${sql} GROUP BY day`,
      first,
      ...values,
    );
  }

  /** When the first and the last were written. */
  span({ sql, values }: Where): { oldest: number; newest: number } | undefined {
    return this.db.get(
      `SELECT min(created_at) AS oldest, max(created_at) AS newest FROM ${this.tables.memories} m WHERE ${sql}
       HAVING oldest NOT NULL`,
      ...values,
    );
  }

  mostLinked({ sql, values }: Where, limit: number): { number: number; links: number }[] {
    return this.db.all(
      `SELECT m.number, links FROM (SELECT source, count(*) AS links FROM edges GROUP BY source)
       JOIN ${this.tables.memories} m ON m.uid = source WHERE ${sql} ORDER BY links DESC, m.number LIMIT ${limit}`,
      ...values,
    );
  }

  /** The paths of the hierarchy that are in use. */
  paths({ sql, values }: Where): string[][] {
    return this.db
      .column<string>(
        `SELECT DISTINCT ${PATH} FROM ${this.tables.memories} m WHERE ${sql}`,
        ...values,
      )
      .map((json) => hierarchyPath(JSON.parse(json)) ?? []);
  }
}
