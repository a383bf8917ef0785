/** What the core is handed by whoever runs it. It imports nothing of the DOM, Node or Svelte. */
import type { Models } from '../model/ports';
import type { Database } from './db/database';
import type { ForeignRow } from './rows';

/** Someone else's SQLite file. */
export interface ForeignDatabase {
  tableNames(): string[];
  /** The rows of one of its tables that follow a place, in order. */
  rows(table: string, after: number, limit: number): ForeignRow[];
  close(): void;
}

export interface Ports {
  db: Database;
  /** Milliseconds since 1970. */
  now(): number;
  /** A string that no other call anywhere returns. */
  randomId(): string;
  models: Models;
  /** Opens the bytes of a foreign SQLite file, to read. The caller closes it. */
  openCopy(bytes: Uint8Array): ForeignDatabase;
  /** The compiled `store/indexes/scan.wat`. */
  scanKernel: WebAssembly.Module;
}
