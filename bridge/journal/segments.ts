/**
 * The journal's files. `active.log` starts with a header and takes new batches. When it has grown, its
 * batches move to a numbered segment, which the header lists with its version vector. Start-up
 * therefore reads one small file, however long the history is.
 */
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { MemoraError } from '../../src/lib/shared/errors';
import { follows, type Batch, type Place, type VersionVector } from '../../src/lib/shared/batch';
import { groupBy } from '../../src/lib/shared/group';
import { between, isWithin, spansOf, without, type Span } from '../../src/lib/shared/spans';
import { codeOf } from '../files';
import { decode, type Decoded } from './records';

export const JOURNAL_FORMAT = 1;
export const ACTIVE_FILE = 'active.log';
export const SEGMENT_FILE = /^\d{6}\.log$/;

export interface Segment {
  file: string;
  count: number;
  /** The highest sequence numbers in it. */
  vector: VersionVector;
}

export interface Header {
  memoraJournal: number;
  /** New for each journal, even one that refills the same store. */
  id: string;
  store: string | null;
  segments: Segment[];
  /** Memories that have been erased from every file. */
  purged: string[];
}

export function journalDir(home: string): string {
  return join(home, 'journal');
}

export function damage(path: string, what: string): MemoraError {
  return new MemoraError(
    'journal_damaged',
    `The journal is damaged: ${path} ${what}. Nothing was skipped or changed. ` +
      'Run `memora doctor --repair`, which rebuilds it from the browser and the sound records.',
  );
}

function readSound<T>(path: string): { records: T[]; length: number } {
  let bytes: Buffer;
  try {
    bytes = readFileSync(path);
  } catch (error) {
    throw codeOf(error) === 'ENOENT' ? damage(path, 'is missing') : error;
  }
  const { records, damaged, length } = decode<T>(bytes);
  if (damaged[0]) throw damage(path, `fails its checksum at line ${damaged[0].line}`);
  return { records, length };
}

export function readActive(dir: string): { header: Header; batches: Batch[]; length: number } {
  const path = join(dir, ACTIVE_FILE);
  const { records, length } = readSound<Header | Batch>(path);
  const [header, ...batches] = records as [Header | undefined, ...Batch[]];
  if (!header?.memoraJournal) throw damage(path, 'has no header');
  if (header.memoraJournal > JOURNAL_FORMAT) {
    throw new MemoraError(
      'newer_store',
      `The journal in ${dir} was written by a newer version of Memora (format ${header.memoraJournal}; ` +
        `this one reads up to ${JOURNAL_FORMAT}). It was left untouched. Update Memora to open it.`,
    );
  }
  return { header, batches, length };
}

export interface Contents {
  /** In order. */
  batches: Batch[];
  /** What should be there, and is not. */
  lacking: Span[];
  unreadable: string[];
  /** Set unless the file itself is as it should be. */
  damage?: MemoraError;
}

/** What can be read of a segment. `copies` take the places that it lacks. */
export function readSegment(
  dir: string,
  segments: Segment[],
  index: number,
  copies: Batch[] = [],
): Contents {
  const { file, count, vector } = segments[index]!;
  const path = join(dir, file);
  const spans = between(vectorOf(segments.slice(0, index)), vector);
  let read: Pick<Decoded<Batch>, 'records' | 'damaged'> = { records: [], damaged: [] };
  let fault: string | undefined;
  try {
    read = decode<Batch>(readFileSync(path));
  } catch (error) {
    if (codeOf(error) !== 'ENOENT' && codeOf(error) !== 'EIO') throw error;
    fault = codeOf(error) === 'ENOENT' ? 'is missing' : 'cannot be read';
  }
  const held = new Map<string, Batch>();
  const hold = (batch: Batch): void => {
    if (isWithin(batch, spans) && !held.has(keyOf(batch))) held.set(keyOf(batch), batch);
  };
  read.records.forEach(hold);
  if (read.damaged[0]) fault = `fails its checksum at line ${read.damaged[0].line}`;
  if (held.size !== count) fault ??= `holds ${held.size} of its ${count} records`;
  if (read.records.length !== count) fault ??= 'holds records of another file';
  if (!fault) return { batches: read.records, lacking: [], unreadable: [] };

  copies.forEach(hold);
  // Each replica keeps its turns, and fills them in the order of its sequence.
  const queues = groupBy(
    [...held.values()].sort((a, b) => b.seq - a.seq),
    ({ replica }) => replica,
  );
  const batches = [...held.values()].map(({ replica }) => queues.get(replica)!.pop()!);
  return {
    batches,
    lacking: without(spans, spansOf(batches)),
    unreadable: read.damaged.map(({ text }) => text),
    damage: damage(path, fault),
  };
}

export const keyOf = ({ replica, seq }: Place): string => `${replica} ${seq}`;

export function vectorOf(segments: Segment[]): VersionVector {
  return Object.assign({}, ...segments.map((segment) => segment.vector)) as VersionVector;
}

/** The version vector after all these batches. Throws if one is missing from a sequence. */
export function vectorAfter(dir: string, header: Header, batches: Batch[]): VersionVector {
  const vector = vectorOf(header.segments);
  for (const { replica, seq } of batches) {
    if (seq !== (vector[replica] ?? 0) + 1) throw damage(join(dir, ACTIVE_FILE), 'lacks a record');
    vector[replica] = seq;
  }
  return vector;
}

/**
 * The segments that a crash while sealing left unlisted. Throws if one holds more than `vector`, as
 * when an older `active.log` was put back: it is then no leftover.
 */
export function leftovers(dir: string, { segments }: Header, vector: VersionVector): string[] {
  const paths = readdirSync(dir)
    .filter((name) => SEGMENT_FILE.test(name) && !segments.some(({ file }) => file === name))
    .map((name) => join(dir, name));
  for (const path of paths) {
    if (decode<Batch>(readFileSync(path)).records.some((batch) => follows(batch, vector)))
      throw damage(path, `holds records that ${ACTIVE_FILE} does not list`);
  }
  return paths;
}

/** Reads every file without changing any. Gives the number of batches, or throws the damage. */
export function verifyJournal(dir: string): number {
  const { header, batches } = readActive(dir);
  leftovers(dir, header, vectorAfter(dir, header, batches));
  return header.segments.reduce((sum, { count }, index) => {
    const { damage } = readSegment(dir, header.segments, index);
    if (damage) throw damage;
    return sum + count;
  }, batches.length);
}
