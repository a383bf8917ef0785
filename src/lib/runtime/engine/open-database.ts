import initSqlite, { type SAHPoolUtil, type Sqlite3Static } from '@sqlite.org/sqlite-wasm';
import { openCopy } from '../../store/db/copy';
import { Database } from '../../store/db/database';
import { MemoraError } from '../../shared/errors';
import { explainStorageError } from '../../store/errors';
import type { Ports } from '../../store/ports';
import { POOL_NAME } from './database-files';
import { takeShortcuts } from './sqlite-shortcuts';

/** The last owner's worker lets go of its file handles a moment after its tab lets go of the lock. */
const HANDOVER_MS = 15_000;
/** A file that another worker holds: the standard's name for that, and WebKit's. */
const LOCKED = ['NoModificationAllowedError', 'InvalidStateError'];

export async function openDatabase(): Promise<Pick<Ports, 'db' | 'openCopy'>> {
  const sqlite = await loadSqlite();
  takeShortcuts(sqlite);
  const pool = await installPool(sqlite);
  const db = new Database(new pool.OpfsSAHPoolDb('/memora.db'));
  // This VFS has no shared memory, so WAL needs the exclusive lock first.
  db.exec(`
    PRAGMA locking_mode = exclusive;
    PRAGMA journal_mode = wal;
    PRAGMA synchronous = full;
    PRAGMA temp_store = memory;
    PRAGMA cache_size = -32000;`);
  return { db, openCopy: (bytes) => openCopy(sqlite, bytes) };
}

function loadSqlite(): Promise<Sqlite3Static> {
  // Without this it would also start the other OPFS back ends, each with a worker of its own.
  Object.assign(globalThis, {
    sqlite3ApiConfig: { disable: { vfs: { opfs: true, 'opfs-wl': true, kvvfs: true } } },
  });
  return initSqlite();
}

export async function installPool(sqlite: Sqlite3Static): Promise<SAHPoolUtil> {
  // By default, a failed attempt deletes the pool with the database in it.
  const options = {
    name: POOL_NAME,
    preserveOnInitFailure: true,
    forceReinitIfPreviouslyFailed: true,
  };
  for (const deadline = Date.now() + HANDOVER_MS; ;) {
    try {
      return await sqlite.installOpfsSAHPoolVfs(options);
    } catch (error) {
      // WebKitGTK can have the rest of OPFS without them.
      if ((error as Error).name === 'NotSupportedError') {
        throw new MemoraError(
          'no_storage',
          'This browser’s file storage (OPFS) has no access handles, which the database needs. ' +
            'Open Memora in another browser. Your memories are safe, and agents are served without this tab.',
        );
      }
      if (!LOCKED.includes((error as Error).name)) throw explainStorageError(error);
      if (Date.now() > deadline) {
        throw new MemoraError(
          'store_busy',
          'Another Memora tab still holds the database. Close it, then reload this one.',
        );
      }
      await new Promise((resolve) => setTimeout(resolve, 100));
    }
  }
}
