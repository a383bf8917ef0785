/** Reads and writes the user's files for the operations that declare so. The browser cannot. */
import { randomUUID } from 'node:crypto';
import { lstat, mkdir, open, readFile, rm, stat, writeFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { dirname, resolve } from 'node:path';
import { invalid, MemoraError, messageOf, toFailure } from '../src/lib/shared/errors';
import { codeOf, rename } from './files';
import type { Outcome, FileAccess, FileResult } from '../src/lib/shared/calls';
import { isRecord } from '../src/lib/shared/json';

/** Makes a call, with its file read before it or written after it. Paths start from `cwd`. */
export async function withFiles(
  { read, write }: FileAccess = {},
  given: unknown,
  call: (args: unknown) => Promise<Outcome>,
  cwd = process.cwd(),
): Promise<Outcome> {
  if ((!read && !write) || !isRecord(given ?? {})) return call(given);
  const args = { ...(given as Record<string, unknown> | undefined) };
  // The engine says what is wrong with any other value.
  const pathIn = (argument: string, fallback?: string): string | undefined => {
    const value = args[argument] ?? fallback;
    if (typeof value !== 'string' && typeof value !== 'number') return undefined;
    return resolve(
      cwd,
      String(value).replace(/^~(?=[/\\])/, () => homedir()),
    );
  };

  try {
    const source = read && pathIn(read.path);
    if (read && source) {
      if (args[read.into] != null)
        throw invalid(read.path, `cannot go with ${read.into}. Give one.`);
      args[read.into] = await explained(read.path, source, readBase64(source, read));
    }
    const outcome = await call(args);
    const target = write && pathIn(write.path, write.fallback);
    if (!write || !target || 'failure' in outcome) return outcome;
    const { file, ...rest } = outcome.result as Required<FileResult>;
    await explained(write.path, target, save(target, Buffer.from(file.data, file.encoding), write));
    return { result: { ...rest, path: target } };
  } catch (error) {
    return { failure: toFailure(error) };
  }
}

async function readBase64(path: string, access: NonNullable<FileAccess['read']>): Promise<string> {
  const info = await stat(path);
  // Reading a pipe or a device might never end.
  if (!info.isFile()) throw invalid(access.path, `${path} is not a regular file.`, 'invalid_path');
  if (info.size > access.maxBytes)
    throw invalid(
      access.path,
      `${path} is over ${access.maxBytes / 2 ** 20} MB. Use a smaller file.`,
    );
  return readFile(path, 'base64');
}

async function save(
  path: string,
  bytes: Buffer,
  access: NonNullable<FileAccess['write']>,
): Promise<void> {
  const held = await lstat(path).catch(() => undefined);
  if (!held) {
    await mkdir(dirname(path), { recursive: true });
    return writeFile(path, bytes, { flag: 'wx', mode: 0o600 });
  }
  if (!held.isFile() || !access.mark || !(await startsWith(path, access.mark)))
    throw invalid(
      access.path,
      `${path} exists already, and was left as it is. Choose another path.`,
      'file_exists',
    );
  const draft = `${path}.${randomUUID()}`;
  try {
    await writeFile(draft, bytes, { flag: 'wx', mode: held.mode });
    rename(draft, path);
  } finally {
    await rm(draft, { force: true });
  }
}

async function startsWith(path: string, mark: string): Promise<boolean> {
  const expected = Buffer.from(mark);
  const handle = await open(path);
  try {
    return (await handle.read(Buffer.alloc(expected.length))).buffer.equals(expected);
  } finally {
    await handle.close();
  }
}

async function explained<T>(argument: string, path: string, job: Promise<T>): Promise<T> {
  try {
    return await job;
  } catch (error) {
    if (error instanceof MemoraError) throw error;
    if (codeOf(error) === 'ENOENT')
      throw invalid(argument, `there is no file ${path}. Check the path.`, 'file_not_found');
    throw invalid(argument, `${messageOf(error)}. Choose another path.`, 'invalid_path');
  }
}
