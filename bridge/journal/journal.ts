import {
  closeSync,
  existsSync,
  fdatasyncSync,
  fstatSync,
  ftruncateSync,
  mkdirSync,
  openSync,
  readdirSync,
  rmSync,
  writeSync,
} from 'node:fs';
import { join } from 'node:path';
import { MemoraError, messageOf } from '../../src/lib/shared/errors';
import { erase, follows, REPLY_LIFETIME_MS, withoutReply } from '../../src/lib/shared/batch';
import type { Batch, VersionVector } from '../../src/lib/shared/batch';
import { randomSecret } from '../../src/lib/protocol/handshake';
import { codeOf, replaceFile } from '../files';
import { encode } from './records';
import {
  ACTIVE_FILE,
  damage,
  JOURNAL_FORMAT,
  leftovers,
  readActive,
  readSegment,
  SEGMENT_FILE,
  vectorAfter,
  verifyJournal,
  type Header,
} from './segments';

const SEAL_BYTES = 4 * 1024 * 1024;

/** Every batch of this machine, in the order of arrival. Payloads are kept and erased, never read. */
export class Journal {
  /** Whether there was no journal, so that browsers may hold what it lacks. */
  readonly created: boolean;
  readonly vector: VersionVector;

  #header: Header;
  #batches: Batch[];
  #purged: Set<string>;
  #fd = -1;
  /** Where the last flushed record ends. */
  #length: number;

  constructor(
    private readonly dir: string,
    private readonly sealBytes = SEAL_BYTES,
  ) {
    mkdirSync(dir, { recursive: true, mode: 0o700 });
    const files = readdirSync(dir);
    this.created = !files.some((file) => file === ACTIVE_FILE || SEGMENT_FILE.test(file));
    if (this.created) {
      const header: Header = {
        memoraJournal: JOURNAL_FORMAT,
        id: randomSecret().slice(0, 16),
        store: null,
        segments: [],
        purged: [],
      };
      replaceFile(join(dir, ACTIVE_FILE), encode(header));
    }
    ({ header: this.#header, batches: this.#batches, length: this.#length } = readActive(dir));
    this.vector = vectorAfter(dir, this.#header, this.#batches);
    this.#purged = new Set([
      ...this.#header.purged,
      ...this.#batches.flatMap(({ purges }) => purges ?? []),
    ]);

    const listed = this.#header.segments.map(({ file }) => file);
    const missing = listed.find((file) => !existsSync(join(dir, file)));
    if (missing) throw damage(join(dir, missing), 'is missing');
    const drafts = files.filter((file) => file.endsWith('.tmp')).map((file) => join(dir, file));
    for (const path of [...leftovers(dir, this.#header, this.vector), ...drafts])
      rmSync(path, { force: true });
    this.#reopen();
  }

  get id(): string {
    return this.#header.id;
  }

  get store(): string | null {
    return this.#header.store;
  }

  get isEmpty(): boolean {
    return Object.keys(this.vector).length === 0;
  }

  /** How many batches it has. */
  get count(): number {
    return Object.values(this.vector).reduce((sum, seq) => sum + seq, 0);
  }

  /** Whether a purge has been recorded, and its text is still to be erased by `tidy`. */
  get erasureDue(): boolean {
    return this.#purged.size > this.#header.purged.length;
  }

  /** False if the purges still to be erased came from other devices, and their texts never did. */
  get heldPurged(): boolean {
    const erased = new Set(this.#header.purged);
    const isDue = (uid: string): boolean => this.#purged.has(uid) && !erased.has(uid);
    if (this.#batches.some(({ purges, local }) => !local?.received && purges?.some(isDue)))
      return true;
    for (const batch of this.after({})) if (erase(batch, isDue) !== batch) return true;
    return false;
  }

  /** Whether someone has deleted or replaced the file under the open descriptor. */
  get isGone(): boolean {
    return fstatSync(this.#fd).nlink === 0 || !existsSync(join(this.dir, ACTIVE_FILE));
  }

  isPurged(uid: string): boolean {
    return this.#purged.has(uid);
  }

  get purged(): string[] {
    return [...this.#purged];
  }

  /** Reads every file back, and throws unless they hold all that was taken. */
  verify(): void {
    const found = verifyJournal(this.dir);
    if (found !== this.count) throw damage(this.dir, `holds ${found} of its ${this.count} records`);
  }

  setStore(store: string): void {
    if (store !== this.store) this.#rewrite({ ...this.#header, store }, this.#batches);
  }

  /**
   * Appends and flushes the next batches of their replicas, and gives them as stored. If that fails,
   * the journal is as it was.
   */
  append(batches: Batch[]): Batch[] {
    const purges = new Set(batches.flatMap((batch) => batch.purges ?? []));
    const stored = batches.map((batch) =>
      erase(batch, (uid) => this.#purged.has(uid) || purges.has(uid)),
    );
    const bytes = Buffer.from(stored.map(encode).join(''));
    try {
      for (let done = 0; done < bytes.length;)
        done += writeSync(this.#fd, bytes, done, bytes.length - done, this.#length + done);
      fdatasyncSync(this.#fd);
    } catch (error) {
      ftruncateSync(this.#fd, this.#length);
      throw writeFailure(this.dir, error);
    }
    this.#length += bytes.length;
    for (const batch of stored) {
      this.#batches.push(batch);
      this.vector[batch.replica] = batch.seq;
    }
    for (const uid of purges) this.#purged.add(uid);
    return stored;
  }

  *after(vector: VersionVector): Generator<Batch> {
    for (const segment of this.#header.segments) {
      if (Object.entries(segment.vector).every(([replica, seq]) => seq <= (vector[replica] ?? 0)))
        continue;
      yield* readSegment(this.dir, segment).filter((batch) => follows(batch, vector));
    }
    yield* this.#batches.filter((batch) => follows(batch, vector));
  }

  /** Erases what was purged and seals a grown file. It can be repeated after a failure or a crash. */
  tidy(now = Date.now()): void {
    try {
      if (this.erasureDue) this.#erase();
      if (this.#length > this.sealBytes && this.#batches.length > 0) this.#seal(now);
    } catch (error) {
      throw error instanceof MemoraError ? error : writeFailure(this.dir, error);
    }
  }

  close(): void {
    closeSync(this.#fd);
  }

  #erase(): void {
    // Any reply may quote the memory.
    const clean = (batch: Batch): Batch =>
      withoutReply(erase(batch, (uid) => this.#purged.has(uid)));
    for (const segment of this.#header.segments) {
      const batches = readSegment(this.dir, segment);
      const cleaned = batches.map(clean);
      if (cleaned.some((batch, index) => batch !== batches[index])) {
        replaceFile(join(this.dir, segment.file), cleaned.map(encode).join(''));
      }
    }
    this.#rewrite({ ...this.#header, purged: [...this.#purged] }, this.#batches.map(clean));
  }

  #seal(now: number): void {
    const { segments } = this.#header;
    const file = `${String(segments.length + 1).padStart(6, '0')}.log`;
    const batches = this.#batches.map((batch) =>
      batch.at < now - REPLY_LIFETIME_MS ? withoutReply(batch) : batch,
    );
    const vector = Object.fromEntries(batches.map(({ replica, seq }) => [replica, seq]));
    replaceFile(join(this.dir, file), batches.map(encode).join(''));
    const segment = { file, count: batches.length, vector };
    // The active file gives its batches up only once they have been read back from their new place.
    readSegment(this.dir, segment);
    this.#rewrite({ ...this.#header, segments: [...segments, segment] }, []);
  }

  #rewrite(header: Header, batches: Batch[]): void {
    const content = [header, ...batches].map(encode).join('');
    // Windows cannot replace a file that is open.
    closeSync(this.#fd);
    try {
      replaceFile(join(this.dir, ACTIVE_FILE), content);
    } finally {
      ({
        header: this.#header,
        batches: this.#batches,
        length: this.#length,
      } = readActive(this.dir));
      this.#reopen();
    }
  }

  #reopen(): void {
    this.#fd = openSync(join(this.dir, ACTIVE_FILE), 'r+');
    ftruncateSync(this.#fd, this.#length);
  }
}

function writeFailure(dir: string, error: unknown): MemoraError {
  const full = ['ENOSPC', 'EDQUOT', 'EFBIG'].includes(codeOf(error) ?? '');
  return new MemoraError(
    full ? 'disk_full' : 'journal_unwritable',
    `The journal in ${dir} cannot be written: ${full ? 'the disk is full' : messageOf(error)}. ` +
      'This write was not made, and everything stored before is intact. Mend that and try again.',
  );
}
