import { Conversations } from '../conversations';
import type { Database } from '../db/database';
import { Drafts } from '../drafts';
import type { Ports } from '../ports';
import type { Applied } from '../rows';
import { Projection } from '../state/projection';
import { Rebuild } from '../state/rebuild';
import { Projects } from '../state/projects';
import { reindexWords } from '../state/texts';
import { erase, FORMAT_VERSION, REPLY_LIFETIME_MS } from '../../shared/batch';
import type { Batch, VersionVector } from '../../shared/batch';
import type { Span } from '../../shared/spans';
import type { Work } from '../../shared/repository';
import { RULES_VERSION } from '../../text/redact';
import { BatchTable } from './batch-table';
import { Numbers } from './numbers';
import { Transaction } from './transaction';

export interface Origin {
  request: string;
  tool: string;
  agent?: string;
  /** Set while writing for the hub. Only such a write fixes numbers. */
  lease?: string;
  /** The caller's project, and the record under which its memories are filed. */
  project?: { name: string; id: string };
  /** The caller's branch. Null for the default one. */
  work?: Work | null;
  /** The clocks of a transaction that first happened in another store. */
  at?: number;
  hlc?: number;
}

export interface Commit {
  /** The batch, when this replica wrote it. */
  written?: Batch;
  /** Batches from other devices, which the journal does not have yet. */
  merged?: Batch[];
  /** Whether texts left the store, so that their vectors must too. */
  erased: boolean;
}

/** A clock set past this year would leave the hybrid clock no whole numbers to count on with. */
const LAST_HLC = Date.UTC(2200, 0) * 1000;

/** The one write path. Local and received changes are appended and applied by the same code. */
export class ChangeLog {
  readonly numbers: Numbers;
  readonly rebuild: Rebuild;
  readonly projects: Projects;
  /** Grows with every change, so that readers can cache. */
  generation = 0;

  readonly #db: Database;
  readonly #table: BatchTable;
  readonly #projection: Projection;
  readonly #listeners: ((commit: Commit) => void)[] = [];
  #hlc: number;

  constructor(private readonly ports: Pick<Ports, 'db' | 'now' | 'randomId'>) {
    this.#db = ports.db;
    this.#table = new BatchTable(ports.db);
    this.numbers = new Numbers(ports.db);
    this.projects = new Projects(ports.db);
    this.#projection = new Projection(ports.db, this.numbers, this.projects);
    this.#hlc = this.#db.value<number>('SELECT max(hlc) FROM batches') ?? 0;
    if (!this.#db.meta('replica')) this.#db.setMeta('replica', ports.randomId());
    this.rebuild = new Rebuild(ports.db, (uids, also) => {
      const step = (): void => {
        this.#projection.refresh(uids);
        also();
      };
      this.#commit({}, step, true);
    });
    this.#scrubIfDue();
  }

  get replica(): string {
    return this.#db.meta('replica')!;
  }

  /** The id shared with the journal. An empty replica belongs to no store yet. */
  get store(): string | null {
    const empty = !this.#db.value('SELECT 1 FROM batches LIMIT 1');
    return empty ? null : (this.#db.meta('store') ?? null);
  }

  /** Names this machine: all replicas of one journal, or this replica if it has no journal. */
  get machine(): string {
    return this.#db.meta('store') ?? this.replica;
  }

  /** Whether a journal has ever filled this replica. */
  get hasJoined(): boolean {
    return this.#db.meta('store') !== undefined;
  }

  /** How many batches the journal has yet to take. */
  get unjournalled(): number {
    return this.#db.value('SELECT count(*) FROM batches WHERE NOT journalled')!;
  }

  join(store: string, numberFloor: number): void {
    if (this.#db.meta('store') !== store) this.#db.setMeta('store', store);
    this.#commit({}, () => this.numbers.raiseFloor(numberFloor));
  }

  /** Goes on under a new id, since the journal has lost this one's batches from `fromSeq` on. */
  retire(fromSeq: number): void {
    this.#commit({}, () => this.#takeNewId(fromSeq));
  }

  onCommit(listener: (commit: Commit) => void): void {
    this.#listeners.push(listener);
  }

  /** Runs `body` as one transaction. Its changes apply as they are made, so it can read them. */
  write<T>(origin: Origin, body: (tx: Transaction) => T): T {
    const { request, tool, agent, lease } = origin;
    const at = origin.at ?? this.ports.now();
    const replica = this.replica;
    const seq = this.#table.lastSeq(replica) + 1;
    const hlc = origin.hlc ?? Math.max(Math.min(at * 1000, LAST_HLC), this.#hlc + 1);
    const batch: Batch = {
      v: FORMAT_VERSION,
      replica,
      seq,
      hlc,
      at,
      request,
      tool,
      agent,
      redacted: RULES_VERSION,
      changes: [],
    };

    const apply = (): T => {
      const id = this.#table.open(batch, false);
      const numbers: [string, number][] = [];
      const claim = (): void => {
        for (const pair of this.numbers.claimOpen(id)) numbers.push(pair);
      };
      if (lease !== undefined) claim();
      let stale: Set<string> | undefined;
      const refresh = (uids: Iterable<string>): void => {
        this.#projection.refresh(uids);
        // The result is built from these rows, so their numbers must be final by then.
        if (lease !== undefined) claim();
        this.generation += 1;
      };
      const result = body(
        new Transaction(this.#db, this.numbers, batch, {
          append: (...changes) => {
            if (!changes[0]) return;
            for (const change of changes) {
              batch.changes.push(change);
              this.#table.addChange(id, change);
            }
            if (stale) stale.add(changes[0].uids[0]!);
            else refresh([changes[0].uids[0]!]);
          },
          atOnce: (changes) => {
            const uids = (stale = new Set<string>());
            changes();
            stale = undefined;
            refresh(uids);
          },
          together: (changes) => this.#projection.together(changes),
          file: (name) => {
            const { current } = this.projects;
            const { project } = origin;
            return current.filing(name === project?.name ? project.id : current.idOf(name));
          },
          workIn: (name) => (name === origin.project?.name ? origin.work : undefined),
          purge: (uid) => {
            (batch.purges ??= []).push(uid);
            this.#purge(uid);
            this.#forgetErased();
          },
        }),
      );
      batch.local = {
        ...batch.local,
        lease,
        numbers: numbers.length > 0 ? numbers : undefined,
        reply: JSON.stringify(result),
      };
      this.#table.setHead(id, batch);
      this.#finish(batch);
      return result;
    };
    return this.#commit({ written: batch }, apply, lease !== undefined);
  }

  /** The result of a request that has been applied already. */
  applied<T = unknown>(request: string): Applied<T> | undefined {
    const row = this.#db.get<{ reply: string | null }>(
      'SELECT reply FROM batches LEFT JOIN replies USING (request) WHERE request = ? AND NOT voided',
      request,
    );
    return row && (row.reply === null ? {} : { reply: JSON.parse(row.reply) as T });
  }

  /**
   * Takes batches from the journal, in its order.
   * Returns true if this replica had to change its id, so that it has batches to send again.
   */
  receive(batches: Batch[]): boolean {
    return this.#commit({}, () => {
      const stale = new Set<string>();
      let renamed = false;
      for (const batch of batches) {
        const held = this.#table.find(batch.replica, batch.seq);
        if (held && (held.journalled || held.request === batch.request)) {
          // This browser may have got it from the cloud, where it lacks this machine's part.
          if (!held.journalled && batch.replica !== this.replica) {
            this.#table.setHead(held.id, batch);
            this.#takeClaims(batch, held.id);
          }
          this.#confirm(held.id, batch.voided === true && held.request === batch.request);
          continue;
        }
        if (batch.replica === this.replica) {
          this.#takeNewId(batch.seq);
          renamed = true;
        }
        this.#insert(batch, true, stale);
      }
      this.#projection.refresh(stale);
      return renamed;
    });
  }

  /** Takes the next batches of other devices' replicas. */
  merge(batches: Batch[]): void {
    const merged: Batch[] = [];
    this.#commit({ merged }, () => {
      const stale = new Set<string>();
      const own = this.replica;
      // Another device writes under this id, so one of the two is a copy.
      if (batches.some(({ replica, local }) => replica === own || local?.fork))
        this.#db.setMeta('replica', this.ports.randomId());
      for (const batch of batches) merged.push(this.#insert(batch, false, stale));
      this.#projection.refresh(stale);
    });
  }

  /** Takes the journal's word on batches that this replica sent. */
  acknowledge(receipts: Pick<Batch, 'replica' | 'seq' | 'voided'>[]): void {
    const confirmAll = (): void => {
      for (const { replica, seq, voided } of receipts) {
        const held = this.#table.find(replica, seq);
        if (held) this.#confirm(held.id, voided === true);
      }
    };
    if (receipts.some(({ voided }) => voided)) this.#commit({}, confirmAll);
    else this.#db.unflushed(() => this.#db.transaction(confirmAll));
  }

  journalledVector(): VersionVector {
    return this.#table.journalledVector();
  }

  *batchesAfter(vector: VersionVector): Generator<Batch> {
    for (const id of this.#table.idsAfter(vector)) yield this.#table.readSound(id);
  }

  /** What it holds of these, leaving out what cannot be read. */
  *copiesOf(spans: Span[]): Generator<Batch> {
    for (const id of this.#table.idsWithin(spans)) {
      try {
        yield this.#table.readSound(id);
      } catch {
        // The others are still worth having.
      }
    }
  }

  isPurged(uid: string): boolean {
    return this.#db.has('SELECT 1 FROM purged WHERE uid = ?', uid);
  }

  /** `unflushed` is for what can be made again, or is answered only once the journal has it. */
  #commit<T>(batches: Omit<Commit, 'erased'>, body: () => T, unflushed = false): T {
    const removedBefore = this.#projection.removedTexts;
    let result: T;
    try {
      const commit = (): T => this.#db.transaction(body);
      result = unflushed ? this.#db.unflushed(commit) : commit();
    } finally {
      this.generation += 1;
    }
    const erased = this.#projection.removedTexts > removedBefore;
    for (const listener of this.#listeners) listener({ ...batches, erased });
    this.#scrubIfDue();
    return result;
  }

  /** Adds the memories that it is about to `stale`, so that a run of batches folds each only once. */
  #insert(given: Batch, journalled: boolean, stale: Set<string>): Batch {
    const anyPurged = this.#db.has('SELECT 1 FROM purged LIMIT 1');
    const batch = anyPurged ? erase(given, (uid) => this.isPurged(uid)) : given;
    const id = this.#table.open(batch, journalled);
    this.#table.addChanges(id, batch.changes);
    this.#takeClaims(batch, id);
    this.#finish(batch);
    for (const { uids } of batch.changes) if (uids[0] !== undefined) stale.add(uids[0]);
    for (const uid of batch.purges ?? []) if (this.#purge(uid)) this.#forgetErased();
    return batch;
  }

  #takeClaims(batch: Batch, id: number): void {
    if (batch.local?.numbers?.length) this.#releaseUnjournalledClaims();
    this.numbers.claim(batch.local?.numbers ?? [], id);
  }

  #finish(batch: Batch): void {
    const now = this.ports.now();
    this.#table.keepReply(batch, now);
    if (batch.seq % 100 === 0) {
      this.#db.run('DELETE FROM replies WHERE at < ?', now - REPLY_LIFETIME_MS);
    }
    this.#hlc = Math.max(this.#hlc, batch.hlc);
  }

  #confirm(id: number, voided: boolean): void {
    this.#table.markJournalled(id);
    if (!voided) return;
    this.#table.makeVoid(id);
    this.numbers.release(id);
    this.#refresh(this.#table.read(id));
  }

  #refresh(batch: Batch): void {
    this.#projection.refresh(new Set(batch.changes.flatMap(({ uids }) => uids.slice(0, 1))));
  }

  /** Whatever the journal sends precedes, in its order, what it has not yet taken from here. */
  #releaseUnjournalledClaims(): void {
    const claiming = this.#db.column<number>(
      `SELECT id FROM batches WHERE NOT journalled AND head -> '$.local.numbers' NOT NULL`,
    );
    for (const id of claiming) this.numbers.release(id);
  }

  /** Someone else writes under this id: the profile was copied, or restored from a backup. */
  #takeNewId(fromSeq: number): void {
    const fresh = this.ports.randomId();
    this.#db.run(
      'UPDATE batches SET replica = ?, seq = seq - ? WHERE replica = ? AND seq >= ?',
      fresh,
      fromSeq - 1,
      this.replica,
      fromSeq,
    );
    this.#db.setMeta('replica', fresh);
  }

  /** False if this replica never held anything of the memory. */
  #purge(uid: string): boolean {
    this.#db.run('INSERT OR IGNORE INTO purged VALUES (?)', uid);
    new Drafts(this.#db).eraseWith(uid);
    const touched = this.#db.column<string>(
      `UPDATE changes SET payload = NULL
       WHERE id IN (SELECT change FROM change_uids WHERE uid = ?) AND payload NOT NULL
       RETURNING uids ->> 0`,
      uid,
    );
    this.#projection.refresh(new Set(touched));
    new Conversations(this.#db).erasePurged();
    return touched.length > 0;
  }

  #forgetErased(): void {
    // Any reply may quote the memory.
    this.#db.run('DELETE FROM replies');
    this.#db.setMeta('scrub', 'due');
  }

  /** Deleted bytes linger in index segments, free pages and the WAL. A crash only postpones this. */
  #scrubIfDue(): void {
    if (this.#db.meta('scrub') !== 'due') return;
    try {
      this.#db.transaction(() => reindexWords(this.#db));
      this.#db.exec('VACUUM; PRAGMA wal_checkpoint(TRUNCATE)');
      this.#db.setMeta('scrub', 'done');
    } catch {
      // It needs free space, and stays due. The write before it stands, and must not seem to fail.
    }
  }
}
