import type { VersionVector } from '../../shared/batch';
import type { Bytes } from './cipher';

/** A run of one replica's batches, sealed as one. */
export interface Pack {
  first: number;
  last: number;
  body: Bytes;
  /** It is large or holds an attachment, and so is better kept as a file than as a row. */
  bulky?: boolean;
}

export interface Heads {
  /** Changes whenever a pack is added. */
  stamp: string;
  vector: VersionVector;
}

/** The storage behind a vault. It sees replica ids, sequence numbers, sizes and ciphertext. */
export interface Shelf {
  vector(): Promise<VersionVector>;
  /** Waits up to a minute for the stamp to differ from this one. */
  watch(stamp: string): Promise<Heads>;
  /** False if a pack starts there already. A Worker also refuses one that would leave a gap. */
  add(replica: string, pack: Pack): Promise<boolean>;
  /** False if another device replaced it in the same moment. */
  replace(replica: string, pack: Pack): Promise<boolean>;
  /** The first few packs that hold any of these sequence numbers, in order. */
  packs(replica: string, from: number, to: number): Promise<Pack[]>;
  getFile(name: string): Promise<Bytes | null>;
  putFile(name: string, body: Bytes): Promise<void>;
  deleteFile(name: string): Promise<void>;
  listFiles(prefix: string): Promise<string[]>;
}

export const SHELF_METHODS = [
  'vector',
  'watch',
  'add',
  'replace',
  'packs',
  'getFile',
  'putFile',
  'deleteFile',
  'listFiles',
] as const satisfies (keyof Shelf)[];
