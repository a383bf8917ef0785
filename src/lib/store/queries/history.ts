import { ACTIONS, type Action } from '../../model/actions';
import { fold, type Revision } from '../../model/fold';
import type { Memory } from '../../model/memory';
import type { Entry, Payload } from '../../model/payloads';
import { FORMAT_VERSION } from '../../shared/batch';
import type { Database, Value } from '../db/database';
import { oneOf, where } from '../db/sql';
import { entriesOf, entriesOfEach, STANDS } from '../log/entries';
import { masked, MAY_HOLD_SECRETS } from '../log/redaction';
import type { Envelope, StandingChange, Write } from '../rows';
import { allOf } from './conditions';
import { secretsInLog } from './secrets';

/** Reads the log as history: by memory, for the timeline, and for an export. */

/** SQL: the change `c` creates a fragment. A long document's many writes are one event, its root's. */
const IS_FRAGMENT = `c.payload ->> '$.metadata.type' IS 'document_fragment'`;

/** SQL: of the changes of the batch `b`, the one that says most about it. */
const LEAD = `SELECT id FROM changes WHERE batch = b.id AND payload IS NOT NULL
  ORDER BY CASE coalesce(payload ->> 'field', payload ->> 'kind')
    WHEN 'undo' THEN 0 WHEN 'decision' THEN 1 WHEN 'create' THEN 2 WHEN 'trashed' THEN 3
    WHEN 'content' THEN 4 WHEN 'attachment' THEN 6 WHEN 'anchors' THEN 7 WHEN 'branch' THEN 7 ELSE 5 END, id LIMIT 1`;

const ACTION = `CASE WHEN b.head ->> 'purges' IS NOT NULL THEN 'purged' ELSE
  CASE coalesce(c.payload ->> 'field', c.payload ->> 'kind')
    WHEN 'undo' THEN 'undone'
    WHEN 'decision' THEN iif(c.payload ->> '$.decision.action' IN ('settled', 'merged'),
      c.payload ->> '$.decision.action', c.payload ->> '$.decision.label')
    WHEN 'create' THEN iif(${IS_FRAGMENT}, NULL, 'created')
    WHEN 'trashed' THEN iif(c.payload ->> 'value' IS NULL, 'restored', 'deleted')
    -- The field is a memory's move. The kind is a project's record, which concerns no memory.
    WHEN 'project' THEN iif(c.payload ->> 'field' IS NULL, NULL, 'edited')
    WHEN 'link' THEN iif(c.payload ->> 'type' IS NULL, 'unlinked', 'linked')
    ELSE iif(coalesce(c.payload ->> 'field', c.payload ->> 'kind')
      IN ('content', 'tag', 'meta', 'importance', 'pinned'), 'edited', NULL) END END`;

/** SQL: the change `c` is more than bookkeeping, or a mere link from a note on the same topic. */
const ALTERS = `CASE coalesce(c.payload ->> 'field', c.payload ->> 'kind')
  WHEN 'link' THEN c.payload ->> 'slot' = 'lineage'
    OR EXISTS (SELECT 1 FROM json_each(made.uids) WHERE value = c.uids ->> 0)
      AND EXISTS (SELECT 1 FROM json_each(made.uids) WHERE value = c.uids ->> 1)
  WHEN 'statement' THEN c.payload ->> 'standing' IS NOT 'suspected'
  ELSE coalesce(c.payload ->> 'field', c.payload ->> 'kind')
    IN ('content', 'tag', 'meta', 'pinned', 'project', 'trashed', 'sameAs', 'undo') END`;

const PROJECT = `coalesce((SELECT project FROM memories WHERE uid = c.uids ->> 0),
  (SELECT project FROM decisions WHERE id = c.payload ->> '$.decision.id'))`;

export class History {
  constructor(private readonly db: Database) {}

  entries(uid: string): Entry[] {
    return entriesOf(this.db, uid);
  }

  entriesOfEach(uids: string[]): Iterable<[string, Entry[]]> {
    return entriesOfEach(this.db, uids);
  }

  /** The clock of a transaction, and the memories that it changed. */
  changedBy(request: string): { hlc: number; uids: string[] } | null {
    return this.db.json(
      `SELECT json_object('hlc', hlc, 'uids', json((SELECT json_group_array(DISTINCT uids ->> 0)
         FROM changes WHERE batch = b.id AND payload IS NOT NULL)))
       FROM batches b WHERE request = ? AND ${STANDS}`,
      request,
    );
  }

  /** Every text that a memory has had, oldest first. */
  revisions({ uid }: Memory): Revision[] {
    return fold(this.entries(uid)).memory!.revisions;
  }

  /** Newest first. */
  writes(
    only: { id?: number; project?: string; agent?: string; actions: Action[] },
    limit: number,
  ): Write[] {
    const { sql, values } = allOf(
      where(`${STANDS} AND b.v <= ?`, FORMAT_VERSION),
      only.id !== undefined && where('b.id = ?', only.id),
      oneOf('action', only.actions.length > 0 ? only.actions : ACTIONS),
      only.project && where(`${PROJECT} = ?`, only.project),
      only.agent && where('agent = ?', only.agent),
    );
    return this.#parsed(
      `SELECT b.id, b.request, b.at, b.hlc, b.head ->> 'agent' AS agent, b.head ->> 'tool' AS tool,
         ${ACTION} AS action, c.uids, c.payload, ${MAY_HOLD_SECRETS} AS unsafe
       FROM batches b LEFT JOIN changes c ON c.id = (${LEAD})
       WHERE ${sql} ORDER BY b.at DESC, b.id DESC LIMIT ${limit}`,
      ...values,
    );
  }

  /** One of the memories that a transaction concerns, if any has been changed since. */
  changedAfter(request: string): string | undefined {
    return this.db.value(
      `SELECT later.uid
       FROM batches own CROSS JOIN changes made ON made.batch = own.id
         CROSS JOIN json_each(made.uids) concerned
         CROSS JOIN change_uids later ON later.uid = concerned.value AND later.change > made.id
         CROSS JOIN changes c ON c.id = later.change CROSS JOIN batches b ON b.id = c.batch
       WHERE own.request = ?1 AND b.request <> ?1 AND NOT b.voided AND ${ALTERS} LIMIT 1`,
      request,
    );
  }

  /** The type that a batch last gave to the link from one memory to another. */
  linkMade(batch: number, source: string, target: string): string | null {
    const type = this.db.value<string>(
      `SELECT payload ->> 'type' FROM changes
       WHERE batch = ? AND uids = ? AND payload ->> 'kind' = 'link' ORDER BY id DESC`,
      batch,
      JSON.stringify([source, target]),
    );
    return type ?? null;
  }

  decisionsMade(batch: number): string[] {
    return this.db.column(
      `SELECT payload ->> '$.decision.id' FROM changes
       WHERE batch = ? AND payload ->> 'kind' = 'decision' ORDER BY id`,
      batch,
    );
  }

  /** How many memories a batch created, fragments apart. */
  countCreated(batch: number): number {
    return this.db.value(
      `SELECT count(*) FROM changes c
       WHERE batch = ? AND payload ->> 'kind' = 'create' AND NOT (${IS_FRAGMENT})`,
      batch,
    )!;
  }

  /** The next batches that stand, in the order on which all replicas agree. */
  envelopesAfter({ hlc, request }: Pick<Envelope, 'hlc' | 'request'>, limit: number): Envelope[] {
    return this.db.all(
      `SELECT id, v, request, hlc, at, head ->> 'tool' AS tool, head ->> 'agent' AS agent FROM batches b
       WHERE ${STANDS} AND (hlc, request) > (?, ?) ORDER BY hlc, request LIMIT ?`,
      hlc,
      request,
      limit,
    );
  }

  /** How many places that order has. */
  countTransactions(): number {
    return this.db.value(
      'SELECT count(*) FROM (SELECT DISTINCT hlc, request FROM batches WHERE NOT voided)',
    )!;
  }

  /** The batches and the memories, counted together. */
  size(): number {
    return this.db.value(
      'SELECT (SELECT count(*) FROM batches) + (SELECT count(*) FROM memories)',
    )!;
  }

  changesOf(batch: number): StandingChange[] {
    return this.#parsed(
      `SELECT uids, payload, number, ${MAY_HOLD_SECRETS} AS unsafe
       FROM changes c JOIN batches b ON b.id = c.batch LEFT JOIN memories m ON m.uid = c.uids ->> 0
       WHERE batch = ? AND payload IS NOT NULL ORDER BY c.id`,
      batch,
    );
  }

  secrets(): ReturnType<typeof secretsInLog> {
    return secretsInLog(this.db);
  }

  #parsed<Row>(sql: string, ...values: Value[]): Row[] {
    type Raw = Record<'uids' | 'payload', string | null> & { unsafe: number };
    return this.db.all<Raw>(sql, ...values).map(({ unsafe, ...row }) => {
      const uids = JSON.parse(row.uids ?? '[]') as string[];
      const given = JSON.parse(row.payload ?? 'null') as Payload | null;
      const payload = given && unsafe ? masked(this.db, uids, given) : given;
      return { ...row, uids, payload } as Row;
    });
  }
}
