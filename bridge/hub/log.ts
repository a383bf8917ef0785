import { writeSync } from 'node:fs';
import { messageOf } from '../../src/lib/shared/errors';

/** The hub's stderr is `hub.log`. Never pass it a memory's text: a purge does not reach that file. */
export function log(event: string, error?: unknown): void {
  try {
    writeSync(
      2,
      `${new Date().toISOString()} [${process.pid}] ${event}${error === undefined ? '' : `: ${messageOf(error)}`}\n`,
    );
  } catch {
    // A full disk must not take the hub down.
  }
}
