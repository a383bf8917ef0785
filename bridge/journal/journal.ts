import {
  closeSync,
  existsSync,
  fdatasyncSync,
  fstatSync,
  ftruncateSync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeSync,
} from 'node:fs';
import { join } from 'node:path';
import { crc32 } from 'node:zlib';
import { MemoraError, messageOf } from '../../src/lib/shared/errors';
import { erase, follows, REPLY_LIFETIME_MS, withoutReply } from '../../src/lib/shared/batch';
import type { Batch, VersionVector } from '../../src/lib/shared/batch';
import type { Span } from '../../src/lib/shared/spans';
import { randomSecret } from '../../src/lib/protocol/handshake';
import { isDiskFull, replaceFile } from '../files';
import { Readings } from './readings';
import { decode, encode } from './records';
import { Sealed } from './sealed';
import {
  ACTIVE_FILE,
  JOURNAL_FORMAT,
  leftovers,
  readActive,
  SEGMENT_FILE,
  vectorAfter,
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
  /** Of the active file up to there. */
  #checksum: number;
  #isReplaced = false;
  readonly #sealed: Sealed;
  readonly #readings = new Readings();

  /** `onWork` is called now and then during work that takes long. */
  constructor(
    private readonly dir: string,
    private readonly sealBytes = SEAL_BYTES,
    onWork: () => void = () => undefined,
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

    this.#checksum = crc32(readFileSync(join(dir, ACTIVE_FILE)).subarray(0, this.#length));
    this.#sealed = new Sealed(dir, () => this.#header.segments, onWork);

    const drafts = files.filter((file) => file.endsWith('.tmp')).map((file) => join(dir, file));
    for (const path of [...leftovers(dir, this.#header, this.vector), ...drafts])
      rmSync(path, { force: true });
    this.#reopen();
    ftruncateSync(this.#fd, this.#length);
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

  /** How many batches it has taken. */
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
    const isThere = fstatSync(this.#fd).nlink > 0 && existsSync(join(this.dir, ACTIVE_FILE));
    return this.#isReplaced || !isThere;
  }

  /** The first damage that is known and not yet mended. */
  get damage(): MemoraError | undefined {
    return this.#sealed.damage;
  }

  /** The batches that damaged segments lack. */
  get lacking(): Span[] {
    return this.#sealed.lacking;
  }

  /** How many damaged records have been written anew. */
  get mended(): number {
    return this.#sealed.mended;
  }

  get hasPurged(): boolean {
    return this.#purged.size > 0;
  }

  isPurged(uid: string): boolean {
    return this.#purged.has(uid);
  }

  /** Reads every file back, and throws unless they hold all that was taken. */
  verify(): void {
    this.checkActive();
    this.#sealed.checkAll();
    if (this.damage) throw this.damage;
  }

  /** Reads at most the active file and one segment, so that it never takes long. */
  patrol(now = Date.now()): void {
    const active = join(this.dir, ACTIVE_FILE);
    if (this.#readings.isDue(active, now)) {
      this.#readings.note(active, now);
      this.checkActive();
    }
    this.#sealed.checkNext(now);
  }

  /** The active batches are held in memory too, so their file needs no browser to be mended. */
  checkActive(): void {
    if (this.isGone) throw replaced(this.dir);
    const bytes = readFileSync(join(this.dir, ACTIVE_FILE));
    if (crc32(bytes) === this.#checksum) return;
    // A backup that was copied over it may hold what this journal never had.
    this.#isReplaced = decode<Batch | Header>(bytes).records.some((record) =>
      'replica' in record ? follows(record, this.vector) : record.id !== this.id,
    );
    if (this.#isReplaced) throw replaced(this.dir);
    this.#rewrite(this.#header, this.#batches);
  }

  /** Takes those of the copies that damaged segments lack. */
  mend(copies: Batch[]): void {
    this.#sealed.take(copies.map((batch) => erase(batch, (uid) => this.#purged.has(uid))));
  }

  writeMended(): void {
    this.#sealed.writeMended();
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
    if (fstatSync(this.#fd).size !== this.#length) this.checkActive();
    try {
      for (let done = 0; done < bytes.length;)
        done += writeSync(this.#fd, bytes, done, bytes.length - done, this.#length + done);
      fdatasyncSync(this.#fd);
    } catch (error) {
      ftruncateSync(this.#fd, this.#length);
      throw writeFailure(this.dir, error);
    }
    this.#length += bytes.length;
    this.#checksum = crc32(bytes, this.#checksum);
    for (const batch of stored) {
      this.#batches.push(batch);
      this.vector[batch.replica] = batch.seq;
    }
    for (const uid of purges) this.#purged.add(uid);
    return stored;
  }

  /** Throws on coming to a batch that is lacking. */
  *after(vector: VersionVector): Generator<Batch> {
    yield* this.#sealed.after(vector);
    yield* this.#batches.filter((batch) => follows(batch, vector));
  }

  /** Erases what was purged and seals a grown file. It can be repeated after a failure or a crash. */
  tidy(now = Date.now()): void {
    try {
      if (this.erasureDue && !this.damage) this.#erase();
      if (this.#length > this.sealBytes && this.#batches.length > 0) this.#seal(now);
    } catch (error) {
      throw writeFailure(this.dir, error);
    }
  }

  close(): void {
    closeSync(this.#fd);
  }

  #erase(): void {
    // Any reply may quote the memory.
    const clean = (batch: Batch): Batch =>
      withoutReply(erase(batch, (uid) => this.#purged.has(uid)));
    this.#sealed.rewrite(clean);
    this.#rewrite({ ...this.#header, purged: [...this.#purged] }, this.#batches.map(clean));
  }

  #seal(now: number): void {
    const segment = this.#sealed.add(
      this.#batches.map((batch) =>
        batch.at < now - REPLY_LIFETIME_MS ? withoutReply(batch) : batch,
      ),
    );
    this.#rewrite({ ...this.#header, segments: [...this.#header.segments, segment] }, []);
  }

  #rewrite(header: Header, batches: Batch[]): void {
    const content = [header, ...batches].map(encode).join('');
    // Windows cannot replace a file that is open.
    closeSync(this.#fd);
    try {
      replaceFile(join(this.dir, ACTIVE_FILE), content);
      [this.#header, this.#batches] = [header, batches];
      [this.#length, this.#checksum] = [Buffer.byteLength(content), crc32(content)];
    } catch (error) {
      throw writeFailure(this.dir, error);
    } finally {
      this.#reopen();
    }
  }

  #reopen(): void {
    this.#fd = openSync(join(this.dir, ACTIVE_FILE), 'r+');
  }
}

function replaced(dir: string): MemoraError {
  return new MemoraError(
    'journal_unwritable',
    `The journal in ${dir} was deleted or replaced while the hub was running. Try again.`,
  );
}

export function writeFailure(dir: string, error: unknown): MemoraError {
  if (error instanceof MemoraError) return error;
  const full = isDiskFull(error);
  return new MemoraError(
    full ? 'disk_full' : 'journal_unwritable',
    `The journal in ${dir} cannot be written: ${full ? 'the disk is full' : messageOf(error)}. ` +
      'This write was not made, and everything stored before is intact. Mend that and try again.',
  );
}
