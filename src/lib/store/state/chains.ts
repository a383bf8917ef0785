import type { Database } from '../db/database';
import { isCurrent, isLive, type Tables } from './tables';

/** Version chains, which are the `superseded_by` edges. They can fork, join and, after a merge, loop. */
export class Chains {
  constructor(
    private readonly db: Database,
    private readonly tables: Tables,
  ) {}

  successors(uid: string): string[] {
    return this.#walk(uid, 'source', 'target');
  }

  predecessors(uid: string): string[] {
    return this.#walk(uid, 'target', 'source');
  }

  /** The current versions that `uid` leads to, newest first. A current memory leads to itself. */
  heads(uid: string): string[] {
    return this.#inOrder([uid, ...this.successors(uid)], isCurrent('m')).reverse();
  }

  /** The versions that replace `uid` directly, and those that it replaces. */
  beside(uid: string): { newer: string[]; older: string[] } {
    const next = (from: string, to: string): string[] =>
      this.db.column<string>(
        `SELECT ${to} FROM ${this.tables.lineage} WHERE ${from} = ? AND type = 'superseded_by'`,
        uid,
      );
    return { newer: next('source', 'target'), older: next('target', 'source') };
  }

  /** Every live version that is connected to `uid`, each after those that it superseded. */
  family(uid: string): string[] {
    const members = new Map([[uid, this.beside(uid)]]);
    for (const { newer, older } of members.values()) {
      for (const other of [...newer, ...older])
        if (!members.has(other)) members.set(other, this.beside(other));
    }
    // A version is placed once all before it are. Those of a loop never are, and come last.
    const waiting = new Map([...members].map(([member, { older }]) => [member, older.length]));
    const depths = new Map([...waiting].filter(([, count]) => count === 0));
    for (const [member, depth] of depths) {
      for (const next of members.get(member)!.newer) {
        waiting.set(next, waiting.get(next)! - 1);
        if (waiting.get(next) === 0) depths.set(next, depth + 1);
      }
    }
    const depthOf = (member: string): number => depths.get(member) ?? members.size;
    return this.#inOrder([...members.keys()], isLive('m')).sort((a, b) => depthOf(a) - depthOf(b));
  }

  /** Recomputes `superseded` for a changed memory and for the versions before it. Gives those that changed. */
  markFrom(uid: string): string[] {
    const { memories, lineage } = this.tables;
    // Nearly always, a version's own successor is live and later, and that settles it, even in
    // a loop. Only the other members need their whole chain walked.
    const doubtful = this.db.column<string>(
      `SELECT m.uid FROM json_each(?) member JOIN ${memories} m ON m.uid = member.value
       WHERE NOT (m.superseded AND EXISTS (
         SELECT 1 FROM ${lineage} l JOIN ${memories} next ON next.uid = l.target
         WHERE l.source = m.uid AND l.type = 'superseded_by' AND ${isLive('next')} AND next.hlc > m.hlc))`,
      JSON.stringify([uid, ...this.predecessors(uid)]),
    );
    return doubtful.flatMap((member) =>
      this.db.column<string>(
        `UPDATE ${memories} SET superseded = ?1 WHERE uid = ?2 AND superseded <> ?1 RETURNING uid`,
        Number(this.#isSuperseded(member)),
        member,
      ),
    );
  }

  /** A trashed version supersedes nothing, and in a loop the newest stands. */
  #isSuperseded(uid: string): boolean {
    const later = this.successors(uid);
    if (later.length === 0) return false;
    const earlier = new Set(this.predecessors(uid));
    const live = this.#inOrder([uid, ...later], isLive('m'));
    const place = live.indexOf(uid);
    return live.some((other, index) => other !== uid && (!earlier.has(other) || index > place));
  }

  #inOrder(uids: string[], condition: string): string[] {
    return this.db.column<string>(
      `SELECT uid FROM ${this.tables.memories} m
       WHERE uid IN (SELECT value FROM json_each(?)) AND ${condition} ORDER BY hlc, uid`,
      JSON.stringify(uids),
    );
  }

  #walk(uid: string, from: string, to: string): string[] {
    return this.db.column<string>(
      `WITH RECURSIVE reached (uid) AS (
         SELECT ?1 UNION
         SELECT l.${to} FROM reached JOIN ${this.tables.lineage} l
           ON l.${from} = reached.uid AND l.type = 'superseded_by')
       SELECT uid FROM reached WHERE uid <> ?1`,
      uid,
    );
  }
}
