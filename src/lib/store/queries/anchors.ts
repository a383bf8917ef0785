import type { Anchored } from '../../shared/repository';
import type { Database } from '../db/database';
import { IN_LIST, where, type Where } from '../db/sql';

/** Some of its names have yet to be looked for in the checkout. */
export const HAS_PENDING_NAMES: Where = where('m.uid IN (SELECT uid FROM anchors WHERE pending)');

export const ANCHORED: Where = where(
  `m.uid IN (SELECT uid FROM anchors WHERE json_array_length(body, '$.anchors') > 0)`,
);

/** It names one of these files or folders, or a symbol in one of the files. */
export function anchoredTo(paths: string[]): Where {
  // Searching the text is many times quicker than parsing it.
  const holds = paths.map(() => 'instr(body, ?)').join(' OR ') || '0';
  const values = paths.map((path) => `"path":${JSON.stringify(path)}`);
  return where(`m.uid IN (SELECT uid FROM anchors WHERE ${holds})`, ...values);
}

/** It names this symbol or file, or something in this folder. */
export function anchoredWithin(name: string): Where {
  return where(
    `m.uid IN (SELECT uid FROM anchors, json_each(body, '$.anchors')
       WHERE ? IN (value ->> 'path', value ->> 'symbol') OR instr(value ->> 'path', ?) = 1)`,
    name,
    name.replace(/\/?$/, '/'),
  );
}

export class Anchors {
  constructor(private readonly db: Database) {}

  /** By uid. A memory has none until its present text has been met in its checkout. */
  of(uids: string[]): Map<string, Anchored> {
    return new Map(
      this.db.json<[string, Anchored][]>(
        `SELECT json_group_array(json_array(uid, json(body))) FROM anchors WHERE uid ${IN_LIST}`,
        JSON.stringify(uids),
      ),
    );
  }
}
