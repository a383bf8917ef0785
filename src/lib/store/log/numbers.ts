import type { Database } from '../db/database';

/**
 * The `#42` of each memory. A claim fixes a number for good, even past a purge; until then a memory
 * holds a provisional one, which it gives up to any claim.
 */
export class Numbers {
  /** Kept in the database, since a tab may next be opened while its hub is down. */
  #floor: number;

  constructor(private readonly db: Database) {
    this.#floor = Number(db.meta('number_floor') ?? 0);
  }

  /** Keeps clear of every number that the hub has seen claimed. It remembers past a lost journal. */
  raiseFloor(floor: number): void {
    if (floor !== this.#floor) this.db.setMeta('number_floor', String(floor));
    this.#floor = floor;
    for (const [uid, number] of this.openClaims()) {
      if (number <= floor)
        this.db.run('UPDATE memories SET number = ? WHERE uid = ?', this.next(), uid);
    }
  }

  next(): number {
    const highest = this.db.value<number>(
      `SELECT max(coalesce((SELECT max(number) FROM numbers), 0),
                  coalesce((SELECT max(number) FROM memories), 0))`,
    )!;
    return Math.max(highest, this.#floor) + 1;
  }

  /** The number for a memory that is about to get a row. */
  assign(uid: string, preferred: number): { number: number; provisional: boolean } {
    const fixed = this.#fixed(uid);
    if (fixed !== undefined) return { number: fixed, provisional: false };
    return { number: this.isFree(preferred) ? preferred : this.next(), provisional: true };
  }

  isFree(number: number): boolean {
    return (
      number > this.#floor &&
      !this.db.value(
        'SELECT 1 FROM numbers WHERE number = ?1 UNION ALL SELECT 1 FROM memories WHERE number = ?1',
        number,
      )
    );
  }

  /** The claims that would fix every provisional number. */
  openClaims(): [uid: string, number: number][] {
    return this.db
      .all<{ uid: string; number: number }>(
        'SELECT uid, number FROM memories WHERE provisional ORDER BY number',
      )
      .map(({ uid, number }) => [uid, number]);
  }

  /** Fixes every provisional number as it stands. None of them is claimed, so nothing has to yield. */
  claimOpen(batch: number): [uid: string, number: number][] {
    const claims = this.openClaims();
    if (claims.length === 0) return claims;
    this.db.run(
      'INSERT OR IGNORE INTO numbers SELECT number, uid, ? FROM memories WHERE provisional',
      batch,
    );
    this.db.run('UPDATE memories SET provisional = 0 WHERE provisional');
    return claims;
  }

  claim(claims: [uid: string, number: number][], batch: number): void {
    if (claims.length === 0) return;
    const json = JSON.stringify(claims);
    this.db.run(
      'INSERT OR IGNORE INTO numbers SELECT value ->> 1, value ->> 0, ? FROM json_each(?)',
      batch,
      json,
    );
    // In a refill, a claim comes before any row.
    const affecting = this.db.json<typeof claims>(
      `SELECT json_group_array(json(value)) FROM json_each(?)
       WHERE EXISTS (SELECT 1 FROM memories WHERE uid = value ->> 0)
         OR EXISTS (SELECT 1 FROM memories WHERE number = value ->> 1)`,
      json,
    );
    for (const [uid, number] of affecting) if (this.#fixed(uid) === number) this.#give(uid, number);
  }

  #give(uid: string, number: number): void {
    this.db.run(
      'UPDATE memories SET number = ? WHERE number = ? AND uid <> ?',
      this.next(),
      number,
      uid,
    );
    this.db.run('UPDATE memories SET number = ?, provisional = 0 WHERE uid = ?', number, uid);
  }

  /** Withdraws the claims of a batch that the journal has not taken. */
  release(batch: number): void {
    this.db.run(
      'UPDATE memories SET provisional = 1 WHERE uid IN (SELECT uid FROM numbers WHERE batch = ?)',
      batch,
    );
    this.db.run('DELETE FROM numbers WHERE batch = ?', batch);
  }

  #fixed(uid: string): number | undefined {
    return this.db.value<number>('SELECT number FROM numbers WHERE uid = ?', uid);
  }
}
