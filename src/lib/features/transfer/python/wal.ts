/**
 * SQLite cannot read a write-ahead log from memory, so its committed pages are applied here.
 * The format: https://www.sqlite.org/fileformat.html#the_write_ahead_log
 */
import { Unreadable } from '../../../shared/errors';

const HEADER = 32;
const FRAME_HEADER = 24;
/** Its last bit gives the byte order of the checksums. */
const MAGIC = 0x377f0682;

/** The database as a reader would see it, as one file that needs no log. */
export function withWal(database: Uint8Array, wal: Uint8Array | undefined): Uint8Array {
  const image = wal?.length ? applyFrames(database, wal) : database;
  // These two bytes say "rollback journal" or "WAL".
  return image.fill(1, 18, 20);
}

function applyFrames(database: Uint8Array, wal: Uint8Array): Uint8Array {
  const view = new DataView(wal.buffer, wal.byteOffset, wal.length);
  const word = (offset: number): number => view.getUint32(offset);
  const damaged = new Unreadable(
    'has a damaged -wal file beside it. Copy both again while the Python server is stopped, or move the -wal file away to import without its latest writes.',
  );
  if (wal.length < HEADER || (word(0) & ~1) !== MAGIC) throw damaged;

  const littleEndian = word(0) === MAGIC;
  let [a, b] = [0, 0];
  const sum = (start: number, length: number): void => {
    for (let at = start; at < start + length; at += 8) {
      a = (a + view.getUint32(at, littleEndian) + b) >>> 0;
      b = (b + view.getUint32(at + 4, littleEndian) + a) >>> 0;
    }
  };
  sum(0, 24);
  const pageSize = word(8);
  if (a !== word(24) || b !== word(28) || pageSize < 512 || pageSize % 8 !== 0) throw damaged;

  // A frame with another salt is left over from before a checkpoint; one with a wrong sum was torn.
  const frame = FRAME_HEADER + pageSize;
  let committed = { end: HEADER, pages: 0 };
  for (let at = HEADER; at + frame <= wal.length; at += frame) {
    if (word(at + 8) !== word(16) || word(at + 12) !== word(20)) break;
    sum(at, 8);
    sum(at + FRAME_HEADER, pageSize);
    if (a !== word(at + 16) || b !== word(at + 20)) break;
    if (word(at + 4) > 0) committed = { end: at + frame, pages: word(at + 4) };
  }
  if (committed.pages === 0) return database;
  // A page that was freed in the transaction that added it is in neither file, hence the slack.
  if (committed.pages * pageSize > 2 * (database.length + wal.length)) throw damaged;

  const image = new Uint8Array(committed.pages * pageSize);
  image.set(database.subarray(0, image.length));
  for (let at = HEADER; at < committed.end; at += frame) {
    const page = word(at);
    if (page >= 1 && page <= committed.pages)
      image.set(wal.subarray(at + FRAME_HEADER, at + frame), (page - 1) * pageSize);
  }
  return image;
}
