/** Finds a document's versions, and what belongs to each. */
import { DOCUMENT_FRAGMENT, DOCUMENT_ROOT } from '../../model/documents';
import type { Memory } from '../../model/memory';
import type { Database } from '../db/database';
import { IN_LIST } from '../db/sql';
import type { Version } from '../rows';
import { fragmentOf, type Where } from './conditions';

export class Documents {
  constructor(private readonly db: Database) {}

  /** The roots with a key, those in the trash too, oldest version first. */
  versions(key: string, scope: Where): Version[] {
    return this.db
      .all<Version>(
        `SELECT uid, number, project, trashed_at IS NOT NULL AS trashed,
           CAST(coalesce(metadata ->> 'document_version', 1) AS INTEGER) AS version
         FROM memories m
         WHERE metadata ->> 'type' = '${DOCUMENT_ROOT}' AND metadata ->> 'document_key' IN (?, ?, ?) AND ${scope.sql}
         ORDER BY version, hlc, uid`,
        key,
        key.normalize('NFC'),
        key.normalize('NFD'),
        ...scope.values,
      )
      .map((row) => ({ ...row, trashed: Boolean(row.trashed) }));
  }

  /** Every document, those in the trash too, with the file that it was last imported from. */
  all(): { project: string; key: string; location: string | null }[] {
    return this.db.all(
      `SELECT project, metadata ->> 'document_key' AS key, metadata ->> 'source_path' AS location,
         max(iif(metadata ->> 'source_path' IS NULL, 0, hlc)) AS latest
       FROM memories WHERE metadata ->> 'type' = '${DOCUMENT_ROOT}' AND key IS NOT NULL GROUP BY project, key`,
    );
  }

  /** The uid of the root that a memory is, or is a fragment of. */
  rootOf({ uid, metadata }: Memory): string | undefined {
    if (metadata.type === DOCUMENT_ROOT) return uid;
    if (metadata.type !== DOCUMENT_FRAGMENT) return undefined;
    return this.db.value(`SELECT target FROM links WHERE source = ? AND type = 'extends'`, uid);
  }

  /** The numbers of a root's fragments in their order, by `node_kind`. */
  fragmentsByKind(root: string): Record<string, number[]> {
    const { sql, values } = fragmentOf(root);
    return this.db.json(
      `SELECT json_group_object(kind, json(ids)) FROM (
         SELECT metadata ->> 'node_kind' AS kind, json_group_array(number ORDER BY metadata ->> 'ordinal') AS ids
         FROM memories m WHERE ${sql} GROUP BY metadata ->> 'node_kind')`,
      ...values,
    );
  }

  /** The fragments of a root that does not exist. */
  waitingFor(root: string): string[] {
    return this.db.column(
      'SELECT uid FROM memories WHERE part_of = ?1 AND NOT EXISTS (SELECT 1 FROM memories WHERE uid = ?1)',
      root,
    );
  }

  /** The fragments that never got a root, and hold `part` or a text of one of these memories. */
  abandonedLike(part: string, uids: string[]): string[] {
    return this.db.column(
      `SELECT f.uid FROM memories f JOIN texts t ON t.id = f.text_id
       WHERE f.part_of IS NOT NULL AND f.part_of NOT IN (SELECT uid FROM memories)
         AND (instr(t.content, ?) OR t.hash IN (SELECT hash FROM texts WHERE uid ${IN_LIST}))`,
      part,
      JSON.stringify(uids),
    );
  }

  /** Whether one of the memories is a fragment of a document that is longer than `count`, or unfinished. */
  anyIsLong(uids: string[], count: number): boolean {
    return this.db.has(
      `SELECT 1 FROM memories f LEFT JOIN memories r ON r.uid = f.part_of
       WHERE f.uid ${IN_LIST} AND f.part_of IS NOT NULL
         AND (r.uid IS NULL OR r.metadata ->> 'fragment_count' >= ?) LIMIT 1`,
      JSON.stringify(uids),
      count,
    );
  }
}
