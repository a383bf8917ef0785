import type { Batch, Place, VectorRecord, VersionVector } from './batch';
import type { Span } from './spans';

/** This replica's own copy of a run of stored batches. Undefined unless it has them all. */
export type HeldBatches = (replica: string, from: number, to: number) => Batch[] | undefined;

/** A snapshot is the log up to a version vector, with the texts' vectors, in a few large parts. */
export interface SnapshotPart {
  batches: Batch[];
  vectors: VectorRecord[];
}

export interface SnapshotInfo {
  vector: VersionVector;
  /** Its changes and vectors, counted together. */
  size: number;
  /** The purges that its maker knew of. It may hold the text of any other. */
  purged: string[];
}

export interface Snapshot extends SnapshotInfo {
  parts(): AsyncIterable<SnapshotPart>;
}

/** Something that keeps the log for several replicas. */
export interface Backend {
  /** What its storage claimed to hold when it was set up. Any part of that may be missing. */
  readonly leftover: VersionVector;
  vector(): Promise<VersionVector>;
  /** The runs of a replica's batches, up to this one, that are not stored. */
  gaps(replica: string, to: number): AsyncIterable<Span>;
  /** Adds the next batches of one replica. False, and nothing is added, if their place is taken. */
  append(batches: Batch[]): Promise<boolean>;
  /** A replica's batches from one sequence number to another, in order. Throws if one is missing. */
  read(replica: string, from: number, to: number): AsyncIterable<Batch[]>;
  /**
   * Replaces the batches at these places with their erased form, and erases from the snapshot too.
   * Where they cannot be read, `held` takes their place.
   */
  erase(places: Place[], purged: ReadonlySet<string>, held?: HeldBatches): Promise<void>;
  /** All that can still be read of the snapshot, and of unfinished ones. There may be gaps. */
  salvage(): AsyncIterable<Batch[]>;
  /** It replaces only what the last `salvage` gave. False if another snapshot has come since. */
  putSnapshot(info: SnapshotInfo, parts: Iterable<SnapshotPart>): Promise<boolean>;
  getSnapshot(): Promise<Snapshot | null>;
}

/** The code of a failure that says that the stored log is not what was uploaded. */
export const DAMAGED = 'sync_damaged';
