import { MemoraError, messageOf } from '../shared/errors';

/** OPFS reports a spent quota as an I/O error, so the two share a message. */
export function explainStorageError(error: unknown): unknown {
  if (error instanceof MemoraError || !/SQLITE_(FULL|IOERR)|quota/i.test(messageOf(error))) {
    return error;
  }
  return new MemoraError(
    'storage_full',
    'The browser could not write to its storage: the disk or the site’s quota is full. ' +
      'This write was not made, and everything stored before is intact. Free some space and try again.',
  );
}
