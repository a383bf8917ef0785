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

  /** Every live version that is connected to `uid`, each after those that it superseded. */
  family(uid: string): string[] {
    const members = new Set([uid]);
    for (const member of members) {
      const neighbours = this.db.column<string>(
        `SELECT target FROM ${this.tables.links} WHERE source = ?1 AND type = 'superseded_by'
         UNION SELECT source FROM ${this.tables.links} WHERE target = ?1 AND type = 'superseded_by'`,
        member,
      );
      for (const neighbour of neighbours) members.add(neighbour);
    }
    return this.#inOrder([...members], isLive('m'))
      .map((member) => ({ member, depth: this.predecessors(member).length }))
      .sort((a, b) => a.depth - b.depth)
      .map(({ member }) => member);
  }

  /** Recomputes `superseded` for a changed memory and for the versions before it. Gives those that changed. */
  markFrom(uid: string): string[] {
    const { memories, links } = this.tables;
    // Nearly always, a version's own successor is live and later, and that settles it, even in
    // a loop. Only the other members need their whole chain walked.
    const doubtful = this.db.column<string>(
      `SELECT m.uid FROM json_each(?) member JOIN ${memories} m ON m.uid = member.value
       WHERE NOT (m.superseded AND EXISTS (
         SELECT 1 FROM ${links} l JOIN ${memories} next ON next.uid = l.target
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
         SELECT l.${to} FROM reached JOIN ${this.tables.links} l
           ON l.${from} = reached.uid AND l.type = 'superseded_by')
       SELECT uid FROM reached WHERE uid <> ?1`,
      uid,
    );
  }
}
