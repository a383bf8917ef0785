/** The Python Memora's `memories.db`. Older files lack tables and columns, so none is assumed. */
import { messageOf, Unreadable } from '../../../shared/errors';
import type { ForeignDatabase } from '../../../store/ports';
import type { ForeignRow } from '../../../store/rows';
import type { Job } from '../job';
import type { PlacedEntry } from './entries';
import { withWal } from './wal';

const SIGNATURE = 'SQLite format 3\0';
const ROWS_PER_READ = 200;

export function isSqlite(bytes: Uint8Array): boolean {
  return String.fromCharCode(...bytes.subarray(0, SIGNATURE.length)) === SIGNATURE;
}

export async function readDatabase(
  job: Job,
  bytes: Uint8Array,
  wal: Uint8Array | undefined,
): Promise<PlacedEntry[]> {
  let db: ForeignDatabase | undefined;
  try {
    db = job.store.openCopy(withWal(bytes, wal));
    return await entriesIn(job, db);
  } catch (error) {
    if (!/SQLITE_/.test(messageOf(error))) throw error;
    const cause = messageOf(error).split(': ').at(-1);
    throw new Unreadable(
      `cannot be read (${cause}). Copy it again, with its -wal file, while the Python server is stopped.`,
    );
  } finally {
    db?.close();
  }
}

async function entriesIn(job: Job, db: ForeignDatabase): Promise<PlacedEntry[]> {
  const tables = db.tableNames();
  if (!tables.includes('memories')) {
    throw new Unreadable(
      'has no table "memories". If it is a Python Memora database, its -wal file must come with it.',
    );
  }
  const rowsOf = async (table: string): Promise<ForeignRow[]> => {
    const rows: ForeignRow[] = [];
    if (!tables.includes(table)) return rows;
    for (let after = -1; ; await job.breathe()) {
      const some = db.rows(table, after, ROWS_PER_READ);
      if (some.length === 0) return rows;
      rows.push(...some);
      after = some.at(-1)!.place;
    }
  };
  const byMemory = (rows: ForeignRow[]): Map<string, ForeignRow> =>
    new Map(rows.map((row) => [String(row.memory_id), row]));
  const crossrefs = byMemory(await rowsOf('memories_crossrefs'));
  const tombstones = byMemory([
    ...(await rowsOf('tombstones')),
    ...(await rowsOf('tombstone_components')),
  ]);

  return (await rowsOf('memories')).map((row) => {
    const id = String(row.id);
    const tombstone = tombstones.get(id);
    const retired_reason = tombstone && String(tombstone.reason ?? 'deleted');
    return {
      position: `row ${id}`,
      entry: { ...row, related: crossrefs.get(id)?.related, retired_reason },
    };
  });
}
