import { MemoraError, messageOf } from '../shared/errors';

export function damagedStore(): MemoraError {
  return new MemoraError(
    'damaged_store',
    'This browser’s copy of the database is damaged. It refills by itself once the journal is known to be whole, which `memora doctor` checks. ' +
      'On a device without a bridge, clear the site’s data and join sync again.',
  );
}

/** Puts SQLite's errors into words. */
export function explainStorageError(error: unknown): unknown {
  if (error instanceof MemoraError) return error;
  const said = messageOf(error);
  if (/SQLITE_(CORRUPT|NOTADB)/.test(said)) return damagedStore();
  // OPFS reports a spent quota as an I/O error, so the two share a message.
  if (/SQLITE_(FULL|IOERR)|quota/i.test(said)) {
    return new MemoraError(
      'storage_full',
      'The browser could not write to its storage: the disk or the site’s quota is full. ' +
        'This write was not made, and everything stored before is intact. Free some space and try again.',
    );
  }
  if (!said.includes('SQLITE_')) return error;
  return new MemoraError(
    'database_error',
    `The browser’s database could not carry this out (${said.split(': ').at(-1)}). ` +
      'Try again; if it persists, run `memora doctor --repair`, which refills a damaged database from the journal.',
  );
}
