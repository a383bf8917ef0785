/** What is needed of many memories at once, as one JSON value: row by row is ten times slower. */
import { DOCUMENT_FRAGMENT } from '../../model/documents';
import type { AppKind } from '../../model/kinds';
import type { Database } from '../db/database';
import { IN_LIST, APP_KIND, oneOf } from '../db/sql';
import type { Outline, Setting } from '../rows';
import type { Tables } from '../state/tables';
import { allOf, RULE_LINE, type Where } from './conditions';

type OutlineTuple = [
  number,
  string,
  string,
  number,
  number,
  string[],
  AppKind,
  number,
  string | null,
];

export class Bulk {
  constructor(
    private readonly db: Database,
    private readonly tables: Tables,
  ) {}

  /** In the order of their numbers. */
  outlines({ sql, values }: Where): Outline[] {
    return this.db
      .json<OutlineTuple[]>(
        `SELECT json_group_array(json_array(number, uid, project, text_id, created_at, json(tags),
           ${APP_KIND}, superseded,
           project || '/' || (metadata ->> 'document_version') || '/' || (metadata ->> 'document_key')))
         FROM ${this.tables.memories} m WHERE ${sql}`,
        ...values,
      )
      .map(([number, uid, project, textId, createdAt, tags, kind, old, document]) => {
        return { number, uid, project, textId, createdAt, tags, kind, superseded: !!old, document };
      })
      .sort((a, b) => a.number - b.number);
  }

  /** The rule files that these memories are lines of. */
  ruleFiles(condition: Where): string[] {
    const { sql, values } = allOf(condition, RULE_LINE);
    return this.db.column(
      `SELECT DISTINCT CAST(m.metadata ->> 'rule_file' AS TEXT) FROM ${this.tables.memories} m WHERE ${sql}`,
      ...values,
    );
  }

  /** The halves of links and lineages that have one of these types, or all of them. */
  edges<Type extends string>(types?: Type[]): [source: string, target: string, type: Type][] {
    const { sql, values } = allOf(types && oneOf('type', types));
    return this.db.json(
      `SELECT json_group_array(json_array(source, target, type)) FROM ${this.tables.edges} WHERE ${sql}`,
      ...values,
    );
  }

  settings(textIds: number[]): Setting[] {
    return this.db.json(
      `SELECT json_group_array(json_object(
         'id', text_id, 'project', project, 'createdAt', created_at, 'ordinal', metadata ->> 'ordinal',
         'document', iif(metadata ->> 'type' = '${DOCUMENT_FRAGMENT}',
           concat_ws(' ', metadata ->> 'document_key', metadata ->> 'document_version'), NULL),
         'asks', (SELECT instr(substr(content, -200), '?') > 0 FROM texts WHERE id = text_id)))
       FROM ${this.tables.memories} WHERE text_id ${IN_LIST}`,
      JSON.stringify(textIds),
    );
  }
}
