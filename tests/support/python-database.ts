/** Database files as the Python Memora writes them, made by real SQLite. */
import initSqlite from '@sqlite.org/sqlite-wasm';

const sqlite = await initSqlite();

export const PYTHON_SCHEMA = `
  CREATE TABLE memories (id INTEGER PRIMARY KEY AUTOINCREMENT, content TEXT, metadata TEXT, tags TEXT,
    created_at TEXT DEFAULT '2025-06-01 08:00:00', updated_at TEXT, importance REAL DEFAULT 1.0);
  CREATE TABLE memories_crossrefs (memory_id INTEGER PRIMARY KEY, related TEXT);
  CREATE TABLE tombstones (content_hash TEXT, memory_id INTEGER, reason TEXT, created_at TEXT);
  CREATE VIRTUAL TABLE memories_fts USING fts5(content);`;

export function databaseOf(sql: string): Uint8Array {
  const db = new sqlite.oo1.DB(':memory:');
  db.exec(sql);
  return sqlite.capi.sqlite3_js_db_export(db);
}

let files = 0;

/** The two files of a database that is still open, after `sql` has run in WAL mode. */
export function walDatabaseOf(sql: string): { db: Uint8Array; wal: Uint8Array } {
  const name = `/python-${++files}.db`;
  const db = new sqlite.oo1.DB(name, 'c', 'unix-none');
  db.exec(`PRAGMA locking_mode = exclusive; PRAGMA journal_mode = wal; ${sql}`);
  return {
    db: read(db, sqlite.capi.SQLITE_FCNTL_FILE_POINTER),
    wal: read(db, sqlite.capi.SQLITE_FCNTL_JOURNAL_POINTER),
  };
}

/** Reads through the open file's own methods, as the WASM file system is not exposed. */
function read(db, pointer: number): Uint8Array {
  const { capi, wasm } = sqlite as any;
  const out = wasm.alloc(8);
  capi.sqlite3_file_control(db.pointer, 'main', pointer, out);
  const file = wasm.peekPtr(out);
  const methods = new capi.sqlite3_io_methods(new capi.sqlite3_file(file).$pMethods);
  wasm.functionEntry(methods.$xFileSize)(file, out);
  const size = Number(wasm.peek(out, 'i64'));
  const buffer = wasm.alloc(size || 1);
  wasm.functionEntry(methods.$xRead)(file, buffer, size, 0n);
  return wasm.heap8u().slice(buffer, buffer + size);
}
