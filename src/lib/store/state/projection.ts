import { kindsOf } from '../../model/kind-of';
import { locate } from '../../model/lineage';
import { syncAnchors } from './anchors';
import { deriveOutdated, outdatedBy } from './outdating';
import type { Database } from '../db/database';
import { entriesOfEach } from '../log/entries';
import type { Numbers } from '../log/numbers';
import { Chains } from './chains';
import { followRoots, partOf } from './document-parts';
import { fold, type Folded } from '../../model/fold';
import type { Entry } from '../../model/payloads';
import { filedUnder, PROJECTS_UID } from '../../model/project-records';
import { PROJECT_NAME, type Projects } from './projects';
import { PRESENT, type Tables } from './tables';
import { indexWords, syncTexts, type Unindexed } from './texts';

/** Keeps the derived tables equal to the fold of the log. */
export class Projection {
  /** Counts the texts that were ever taken out of the indexes. */
  removedTexts = 0;

  readonly #chains: Chains;
  /** The memories whose chains and documents wait for the end of `together`. */
  #unmarked: Set<string> | undefined;

  constructor(
    private readonly db: Database,
    private readonly numbers: Numbers,
    private readonly projects: Projects,
  ) {
    this.#chains = new Chains(db, PRESENT);
  }

  refresh(uids: Iterable<string>): void {
    this.together(() => {
      const unindexed: Unindexed = new Map();
      for (const [uid, entries] of entriesOfEach(this.db, [...uids]))
        this.#refold(uid, entries, this.#unmarked!, unindexed);
      indexWords(this.db, unindexed);
    });
  }

  /** Works out what is superseded once, after `body`. So many changes to a chain cost one walk. */
  together(body: () => void): void {
    if (this.#unmarked) return body();
    const unmarked = (this.#unmarked = new Set<string>());
    try {
      body();
    } finally {
      this.#unmarked = undefined;
    }
    if (unmarked.size === 0) return;
    const flipped = this.#chains.mark([...unmarked]);
    for (const uid of new Set([...unmarked, ...flipped])) followRoots(this.db, PRESENT, uid);
  }

  #refold(uid: string, entries: Entry[], unmarked: Set<string>, unindexed: Unindexed): void {
    if (uid === PROJECTS_UID) return this.projects.refresh();
    const { db } = this;
    const state = fold(entries);
    const { textId, removed } = syncTexts(db, uid, state.memory, unindexed);
    this.removedTexts += removed;

    const held = db.get<{ number: number; provisional: number; filed: string }>(
      'SELECT number, provisional, project_id AS filed FROM memories WHERE uid = ?',
      uid,
    );
    const { number, provisional } =
      held ?? this.numbers.assign(uid, state.memory?.preferredNumber ?? 0);
    // In another project it has other neighbours.
    if (held?.filed && state.memory && held.filed !== filedUnder(state.memory.filing))
      db.run('DELETE FROM nearest WHERE text_id = ?', textId);
    const place = { number, provisional: Number(provisional), textId };
    const marked = [...(state.marks.size > 0 ? [uid] : []), ...outdatedBy(db, PRESENT, uid)];
    // An edge that goes may have closed a loop.
    const successors = [...(held ? [uid] : []), ...marked].flatMap((one) =>
      this.#chains.newer(one),
    );
    (held ? writeRows : insertRows)(db, PRESENT, uid, state, place);
    for (const older of marked) deriveOutdated(db, PRESENT, older);
    for (const tied of [...marked, ...successors]) unmarked.add(tied);
    if (this.#isTied(uid, state)) unmarked.add(uid);

    if (held || state.anchoring) syncAnchors(db, uid, state);

    db.run('DELETE FROM decisions WHERE uid = ?', uid);
    for (const { decision, hlc, at, undone } of state.decisions.values()) {
      const filed = filedUnder(state.memory?.filing ?? decision);
      db.run(
        `INSERT OR REPLACE INTO decisions VALUES (?, ?, ${PROJECT_NAME}, ?, ?, ?, ?, ?)`,
        decision.id,
        uid,
        filed,
        hlc,
        at,
        Number(undone),
        JSON.stringify(decision),
        filed,
      );
    }
  }

  /** Whether it is in a chain or a document. Most are not, and a new device folds thousands. */
  #isTied(uid: string, state: Folded): boolean {
    if (partOf(state) !== null || state.lineage.size > 0) return true;
    return this.db.has(
      `SELECT 1 FROM lineage WHERE target = ?1 AND type = 'superseded_by'
       UNION ALL SELECT 1 FROM memories WHERE part_of = ?1 LIMIT 1`,
      uid,
    );
  }
}

interface Place {
  number: number;
  provisional: number;
  textId: number | null;
}

/** Replaces a memory's row, and the links, lineage, marks and doubts that start from it. */
export function writeRows(
  db: Database,
  tables: Tables,
  uid: string,
  state: Folded,
  place: Place,
): void {
  db.run(`DELETE FROM ${tables.memories} WHERE uid = ?`, uid);
  db.run(`DELETE FROM ${tables.links} WHERE source = ?`, uid);
  db.run(`DELETE FROM ${tables.lineage} WHERE source = ?`, uid);
  db.run(`DELETE FROM ${tables.marks} WHERE uid = ?`, uid);
  db.run(`DELETE FROM ${tables.doubts} WHERE newer = ?`, uid);
  insertRows(db, tables, uid, state, place);
}

function insertRows(db: Database, tables: Tables, uid: string, state: Folded, place: Place): void {
  const { memory, links, lineage, marks, doubts } = state;
  if (!memory) return;
  const texts = memory.revisions.map(({ content }) => content);
  const kinds = kindsOf({ ...memory, content: texts.at(-1)! });
  db.run(
    `INSERT INTO ${tables.memories} (uid, number, provisional, project, text_id, hlc, created_at,
       updated_at, trashed_at, same_as, superseded, unjudged, importance, agent, tags, metadata, mentions,
       part_of, outdated, project_id, by_name, branch, kind, kinds, pinned)
     VALUES (?, ?, ?, ${PROJECT_NAME}, ?, ?, ?, ?, ?, ?, 0, ?, ?, ?, ?, ?, ?, ?, '[]', ?, ?, ?, ?, ?, ?)`,
    uid,
    place.number,
    place.provisional,
    filedUnder(memory.filing),
    place.textId,
    memory.hlc,
    memory.createdAt,
    memory.updatedAt,
    memory.trashedAt,
    memory.sameAs,
    memory.unjudged,
    memory.importance,
    memory.agent,
    JSON.stringify(memory.tags),
    JSON.stringify(memory.metadata),
    JSON.stringify(memory.mentions),
    partOf(state),
    filedUnder(memory.filing),
    Number(memory.filing.projectId === undefined),
    memory.branch && JSON.stringify(memory.branch),
    kinds[0]!,
    JSON.stringify(kinds),
    Number(memory.pinned),
  );
  for (const [table, edges, rest] of [
    [tables.links, links, ''],
    [tables.lineage, lineage, ', 0'],
  ] as const) {
    if (edges.size === 0) continue;
    const json = JSON.stringify(Object.fromEntries(edges));
    db.run(`INSERT INTO ${table} SELECT ?, key, value${rest} FROM json_each(?)`, uid, json);
  }
  for (const mark of marks.values()) {
    const { by, text, standing } = mark;
    const start = locate(texts.at(-1)!, mark, texts)?.start;
    if (start === undefined) continue;
    db.run(`INSERT INTO ${tables.marks} VALUES (?, ?, ?, ?, ?)`, uid, by, start, text, standing);
  }
  for (const [older, { suspected, confidence, reason, statement, cause }] of doubts) {
    db.run(
      `INSERT INTO ${tables.doubts} VALUES (?, ?, ?, ?, ?, ?, ?)`,
      uid,
      older,
      suspected,
      confidence,
      reason,
      statement ? JSON.stringify(statement) : null,
      cause ? JSON.stringify(cause) : null,
    );
  }
}
