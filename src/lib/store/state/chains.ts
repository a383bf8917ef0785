import { Chain, type ChainVersion } from '../../model/chains';
import type { Database } from '../db/database';
import { IN_LIST } from '../db/sql';
import { isLive, type Tables } from './tables';

/** A chain, with what has been worked out about it. */
interface Known {
  chain: Chain;
  heads?: Map<string, string[]>;
  family?: string[];
}

/**
 * Version chains, which are the `superseded_by` edges. A chain is read whole in one query and kept
 * until the next write, so asking about each of its versions costs no more than one walk.
 */
export class Chains {
  readonly #known = new Map<string, Known>();
  #revision = -1;

  constructor(
    private readonly db: Database,
    private readonly tables: Tables,
  ) {}

  /** Whether `later` replaces `uid`, directly or not. */
  leadsTo(uid: string, later: string): boolean {
    return this.db.has(
      `WITH RECURSIVE reached (uid) AS (SELECT ? UNION ${this.#step('source', 'target')})
       SELECT 1 FROM reached WHERE uid = ?`,
      uid,
      later,
    );
  }

  /** For each memory, those of its earlier versions that were not met before. */
  predecessors(uids: string[]): string[][] {
    const seen = new Set<string>();
    return uids.map((uid) => this.#of(uid).chain.upTo(uid, seen).slice(1));
  }

  /** The current versions that `uid` leads to, newest first. A current memory leads to itself. */
  heads(uid: string): readonly string[] {
    const known = this.#of(uid);
    return (known.heads ??= known.chain.headsByVersion()).get(uid) ?? [];
  }

  /** Every live version that is connected to `uid`, each after those that it superseded. */
  family(uid: string): readonly string[] {
    const known = this.#of(uid);
    return (known.family ??= known.chain.inOrder());
  }

  /** The memory, and all that lineage or a collapsed duplicate ties it to, be they in the trash. */
  kin(uid: string): string[] {
    const { lineage, memories } = this.tables;
    return this.db.column(
      `WITH RECURSIVE
         collapsed AS MATERIALIZED (SELECT uid, same_as FROM ${memories} WHERE same_as IS NOT NULL),
         kin (uid) AS (
           SELECT ?
           UNION SELECT target FROM kin JOIN ${lineage} ON source = kin.uid
           UNION SELECT source FROM kin JOIN ${lineage} ON target = kin.uid
           UNION SELECT f.same_as FROM kin JOIN collapsed f ON f.uid = kin.uid
           UNION SELECT f.uid FROM kin JOIN collapsed f ON f.same_as = kin.uid)
       SELECT uid FROM kin`,
      uid,
    );
  }

  /** The versions that replace `uid` directly. */
  newer(uid: string): string[] {
    return this.#beside(uid, 'source', 'target');
  }

  /** The versions that `uid` replaces directly. */
  older(uid: string): string[] {
    return this.#beside(uid, 'target', 'source');
  }

  /**
   * Recomputes `superseded` around the memories that changed and their former successors, and gives
   * those whose flag flipped. It looks back only as far as the first live version, since all before
   * that one stay superseded by it, unless a loop leads round to them.
   */
  mark(changed: string[]): string[] {
    const { memories, lineage } = this.tables;
    const chain = this.#read(
      `near (uid, goes_on) AS (
         SELECT value, 1 FROM json_each(?) UNION
         SELECT m.uid, NOT ${isLive('m')} FROM near
         CROSS JOIN ${lineage} l ON l.target = near.uid AND l.type = 'superseded_by'
         CROSS JOIN ${memories} m ON m.uid = l.source WHERE goes_on),
       reached (uid) AS (SELECT uid FROM near UNION ${this.#step('source', 'target')})`,
      JSON.stringify(changed),
    );
    return this.db.column(
      `UPDATE ${memories} SET superseded = NOT superseded
       WHERE uid ${IN_LIST} AND superseded <> (uid ${IN_LIST}) RETURNING uid`,
      JSON.stringify(chain.versions.map(({ uid }) => uid)),
      JSON.stringify([...chain.superseded()]),
    );
  }

  #of(uid: string): Known {
    const { revision } = this.db;
    if (this.#revision !== revision) this.#known.clear();
    this.#revision = revision;
    let known = this.#known.get(uid);
    if (!known) {
      const chain = this.#read(
        `reached (uid) AS (
           SELECT ? UNION ${this.#step('source', 'target')} UNION ${this.#step('target', 'source')})`,
        uid,
      );
      known = { chain };
      for (const version of chain.versions) this.#known.set(version.uid, known);
    }
    return known;
  }

  /** The chain of the uids in `reached`, which `walk` defines. */
  #read(walk: string, start: string): Chain {
    const { memories, lineage } = this.tables;
    return new Chain(
      this.db.json<ChainVersion[]>(
        `WITH RECURSIVE ${walk}
         SELECT json_group_array(json_object('uid', m.uid, 'live', json(iif(${isLive('m')}, 'true', 'false')),
           'newer', json((SELECT json_group_array(target) FROM ${lineage} WHERE source = m.uid AND type = 'superseded_by'))
         ) ORDER BY m.hlc, m.uid) FROM reached CROSS JOIN ${memories} m ON m.uid = reached.uid`,
        start,
      ),
    );
  }

  #step(from: string, to: string): string {
    return `SELECT l.${to} FROM reached CROSS JOIN ${this.tables.lineage} l
      ON l.${from} = reached.uid AND l.type = 'superseded_by'`;
  }

  #beside(uid: string, from: string, to: string): string[] {
    return this.db.column(
      `SELECT ${to} FROM ${this.tables.lineage} WHERE ${from} = ? AND type = 'superseded_by'`,
      uid,
    );
  }
}
