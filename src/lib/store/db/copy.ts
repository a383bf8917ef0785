import type { Sqlite3Static } from '@sqlite.org/sqlite-wasm';
import type { ForeignDatabase } from '../ports';
import { Database } from './database';

/** Opens the bytes of someone else's database file, in memory and to read only. */
export function openCopy({ capi, oo1, wasm }: Sqlite3Static, bytes: Uint8Array): ForeignDatabase {
  const handle = new oo1.DB(':memory:');
  const flags = capi.SQLITE_DESERIALIZE_FREEONCLOSE | capi.SQLITE_DESERIALIZE_READONLY;
  const memory = wasm.allocFromTypedArray(bytes);
  handle.checkRc(
    capi.sqlite3_deserialize(handle, 'main', memory, bytes.length, bytes.length, flags),
  );
  handle.exec('PRAGMA trusted_schema = off');
  const db = new Database(handle);
  return {
    tableNames: () => db.column(`SELECT name FROM sqlite_schema WHERE type = 'table'`),
    rows: (table, after, limit) =>
      db.all(
        `SELECT rowid AS place, * FROM "${table.replaceAll('"', '""')}" WHERE rowid > ? ORDER BY rowid LIMIT ?`,
        after,
        limit,
      ),
    close: () => db.close(),
  };
}
