/**
 * The format of the log, shared by the database, the journal and the wire.
 *
 * A batch is one transaction. Its envelope is never removed; its payloads can be erased. Stores
 * that only keep batches read envelopes and never payloads. A batch's unknown keys are kept.
 */
export const FORMAT_VERSION = 1;

export interface Change {
  /** The memories whose purge erases this change. The first is the one that it is about. */
  uids: string[];
  /** A `Payload` as JSON, or null once erased. */
  payload: string | null;
}

/** That an agent was warned with some memories. It holds nothing of what the agent was doing. */
export interface Warned {
  moment: 'prompt' | 'plan' | 'file' | 'edit' | 'failure';
  uids: string[];
}

/** The part of a batch that is journalled but never leaves the machine. */
export interface LocalPart {
  /** The epoch under which an engine wrote this for the hub. It is void if that epoch is over. */
  lease?: string;
  /** Claims that fix the numbers of memories. The first claim in journal order wins. */
  numbers?: [uid: string, number: number][];
  /** The call's result as JSON, for a retry. */
  reply?: string;
  /** Kept here so that every browser profile of the machine has it. */
  warned?: Warned;
  /** Set on a batch that came from another device. */
  received?: true;
  /** Set on the first batch of a copy's history. See `sync/forks.ts`. */
  fork?: { replica: string; seq: number; ours: string };
}

export interface Batch {
  v: number;
  replica: string;
  /** Counts a replica's batches from 1, without gaps. */
  seq: number;
  /** Hybrid logical clock in microseconds. It orders changes, whatever the wall clocks say. */
  hlc: number;
  /** Wall clock in milliseconds, for people. */
  at: number;
  request: string;
  tool: string;
  agent?: string;
  /** The version of the rules that took the secrets out of it. The first release wrote none. */
  redacted?: number;
  changes: Change[];
  /** Memories to erase from every batch, past and future. */
  purges?: string[];
  /** Set on a transaction that does not stand. It only holds its place in the sequence. */
  voided?: true;
  /** Where it was before it was lost. See `lost.ts`. */
  restores?: Place;
  local?: LocalPart;
}

export interface Place {
  replica: string;
  seq: number;
}

/** The highest sequence number held, by replica. */
export type VersionVector = Record<string, number>;

/** A retry comes within seconds, so replies need not be kept for long. */
export const REPLY_LIFETIME_MS = 60 * 60 * 1000;

export function follows(batch: Batch, vector: VersionVector): boolean {
  return batch.seq > (vector[batch.replica] ?? 0);
}

export function toVoid(batch: Batch): Batch {
  const changes = batch.changes.map(({ uids }) => ({ uids, payload: null }));
  return { ...batch, changes, voided: true, purges: undefined, local: undefined };
}

export function withoutReply(batch: Batch): Batch {
  return batch.local?.reply ? { ...batch, local: { ...batch.local, reply: undefined } } : batch;
}

/** The batch without the payloads that touch a purged memory; the same object if there are none. */
export function erase(batch: Batch, isPurged: (uid: string) => boolean): Batch {
  const doomed = (change: Change): boolean => change.payload !== null && change.uids.some(isPurged);
  if (!batch.changes.some(doomed)) return batch;
  const changes = batch.changes.map((change) =>
    doomed(change) ? { ...change, payload: null } : change,
  );
  return withoutReply({ ...batch, changes });
}

/** A text's embedding. It is derived, and travels only to spare other replicas the work. */
export interface VectorRecord {
  uid: string;
  hash: string;
  model: string;
  /** Base64. */
  data: string;
}

/** Groups items into messages of about a megabyte. */
export function* inChunks<T>(items: Iterable<T>, sizeOf: (item: T) => number): Generator<T[]> {
  let chunk: T[] = [];
  let size = 0;
  for (const item of items) {
    chunk.push(item);
    size += sizeOf(item);
    if (size < 1_000_000) continue;
    yield chunk;
    chunk = [];
    size = 0;
  }
  if (chunk.length > 0) yield chunk;
}

export function batchSize(batch: Batch): number {
  const payloads = batch.changes.reduce((sum, { payload }) => sum + (payload?.length ?? 0) + 60, 0);
  return payloads + (batch.local?.reply?.length ?? 0) + 250;
}

export function vectorSize(record: VectorRecord): number {
  return record.data.length + 100;
}
