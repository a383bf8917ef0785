/**
 * What must outlive a damaged or deleted journal. It is kept twice: `store.live` is overwritten before
 * each acknowledgement, which takes no flush and no free space, and `store.json` is replaced durably
 * within a second. Each has a checksum, and either is enough.
 */
import { closeSync, constants, fsyncSync, openSync, readFileSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import type { VersionVector } from '../../src/lib/shared/batch';
import type { Span } from '../../src/lib/shared/spans';
import { parseObject } from '../../src/lib/protocol/handshake';
import { replaceFile } from '../files';
import { checksum } from './records';

export interface Remembered {
  store: string;
  numberFloor: number;
  /** The furthest that the journal has got. A file that lost its last lines looks sound without this. */
  acknowledged: VersionVector;
  /** Where the journal has stand-ins for batches that have not turned up since. */
  holes: Span[];
  /** The losses that a person has accepted. */
  accepted: Span[];
  /** Set while the headless profile may hold what the journal lacks. */
  refillDue: boolean;
  /** Set from a purge until the headless profile has been deleted. */
  wipeDue: boolean;
}

const LIVE = 'store.live';
const DURABLE = 'store.json';

/** Undefined if neither file is sound. */
export function readRemembered(home: string): Partial<Remembered> | undefined {
  const [live, durable] = [LIVE, DURABLE].map((file) => firstLine(join(home, file)));
  for (const { check, ...state } of [live ?? {}, durable ?? {}])
    if (check === checksum(JSON.stringify(state))) return state;
  // The first release wrote these three, and no checksum.
  const { store, numberFloor, refillDue, acknowledged } = durable ?? {};
  if (acknowledged || typeof store !== 'string' || !Number.isSafeInteger(numberFloor)) return;
  return { store, numberFloor: numberFloor as number, refillDue: refillDue === true };
}

export function noteRemembered(home: string, state: Remembered, flush = false): void {
  const fd = openSync(join(home, LIVE), constants.O_WRONLY | constants.O_CREAT, 0o600);
  try {
    writeSync(fd, lineOf(state), 0);
    if (flush) fsyncSync(fd);
  } finally {
    closeSync(fd);
  }
}

export function saveRemembered(home: string, state: Remembered): void {
  try {
    noteRemembered(home, state, true);
  } finally {
    replaceFile(join(home, DURABLE), lineOf(state));
  }
}

function lineOf(state: Remembered): string {
  return `${JSON.stringify({ ...state, check: checksum(JSON.stringify(state)) })}\n`;
}

function firstLine(path: string): Record<string, unknown> | undefined {
  try {
    return parseObject(readFileSync(path, 'utf8').split('\n')[0]!);
  } catch {
    return undefined;
  }
}
