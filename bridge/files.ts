import {
  closeSync,
  fsyncSync,
  openSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { dirname } from 'node:path';
import { parseObject } from '../src/lib/protocol/handshake';

export function codeOf(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException | undefined)?.code;
}

export function isDiskFull(error: unknown): boolean {
  return ['ENOSPC', 'EDQUOT', 'EFBIG'].includes(codeOf(error) ?? '');
}

export function readIfThere(path: string): string | undefined {
  try {
    return readFileSync(path, 'utf8');
  } catch (error) {
    if (codeOf(error) === 'ENOENT') return undefined;
    throw error;
  }
}

/** A small JSON file of the hub's own. One that is missing or unreadable counts as empty. */
export function readState<T extends object>(path: string): Partial<T> {
  return (parseObject(readIfThere(path) ?? '') ?? {}) as Partial<T>;
}

const BUSY_CODES = ['EPERM', 'EACCES', 'EBUSY'];
const BUSY_WAITS_MS = [10, 20, 40, 80, 160, 320, 640, 1_280];

/** On Windows, a virus scanner or the indexer that has a file open makes a rename fail for a moment. */
export function rename(from: string, to: string, platform = process.platform): void {
  for (const ms of platform === 'win32' ? BUSY_WAITS_MS : []) {
    try {
      return renameSync(from, to);
    } catch (error) {
      if (!BUSY_CODES.includes(codeOf(error) ?? '')) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);
    }
  }
  renameSync(from, to);
}

/** After a crash, the file holds either its old content or the new. */
export function replaceFile(path: string, content: string): void {
  const draft = `${path}.memora.tmp`;
  try {
    writeFileSync(draft, content, { mode: 0o600, flush: true });
    rename(draft, path);
  } finally {
    rmSync(draft, { force: true });
  }
  // Windows cannot open a folder, and needs no flush for a rename.
  if (process.platform === 'win32') return;
  const folder = openSync(dirname(path), 'r');
  try {
    fsyncSync(folder);
  } finally {
    closeSync(folder);
  }
}
