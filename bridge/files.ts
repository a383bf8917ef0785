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

/** After a crash, the file holds either its old content or the new. */
export function replaceFile(path: string, content: string): void {
  const draft = `${path}.memora.tmp`;
  try {
    writeFileSync(draft, content, { mode: 0o600, flush: true });
    renameSync(draft, path);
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
