/** Finds and reads what `memora import` was pointed at. What the files mean is the engine's business. */
import { readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, join, relative, resolve, sep } from 'node:path';
import { messageOf } from '../../src/lib/shared/errors';
import type { Remark, InputFile } from '../../src/lib/shared/transfer';
import { checkImportSize } from '../../src/lib/shared/limits';
import { placeOf, type Place } from './places';

const MARKDOWN = /\.(?:md|markdown)$/i;
/** Taken only from the top of a folder, where other programs keep their store. */
const STORE = /^(?:memories\.db|memory\.jsonl?)$/;
const SKIPPED_FOLDER = /^(?:node_modules|vendor|venv|\.(?!claude$).*)$/;
const READ_ATTEMPTS = 5;

export function findFiles(
  given: string,
  home: string,
): { files: InputFile[]; problems: Remark[]; notes: Remark[] } {
  const target = resolve(given);
  const stats = statSync(target, { throwIfNoEntry: false });
  if (!stats) throw new Error(`There is no file or folder "${given}".`);
  const top = stats.isDirectory() ? target : dirname(target);
  const nameOf = (path: string): string => relative(dirname(top), path).split(sep).join('/');
  const files: InputFile[] = [];
  const problems: Remark[] = [];
  const notes: Remark[] = [];
  const places = new Map<string, Place>();
  let size = 0;

  const visit = (path: string, work: () => void): void => {
    try {
      work();
    } catch (error) {
      if (path === target || !(error instanceof Error && 'syscall' in error)) throw error;
      problems.push({ file: nameOf(path), message: `cannot be read (${messageOf(error)}).` });
    }
  };
  const read = (path: string): void => {
    checkImportSize((size += statSync(path).size));
    const folder = dirname(path);
    if (!places.has(folder)) {
      places.set(folder, placeOf(folder, home));
      const message = places.get(folder)!.note;
      if (message) notes.push({ file: nameOf(folder), message });
    }
    const [bytes, wal] = readWithWal(path);
    files.push({ path: nameOf(path), bytes, checkout: places.get(folder)!.checkout });
    if (wal) files.push({ path: `${nameOf(path)}-wal`, bytes: wal });
  };
  // Links to folders are not followed, as they can loop.
  const walk = (folder: string): void => {
    const entries = readdirSync(folder, { withFileTypes: true });
    for (const entry of entries.sort((a, b) => (a.name < b.name ? -1 : 1))) {
      const path = join(folder, entry.name);
      const wanted = MARKDOWN.test(entry.name) || (folder === top && STORE.test(entry.name));
      if (entry.isDirectory()) {
        if (!SKIPPED_FOLDER.test(entry.name)) visit(path, () => walk(path));
      } else if (wanted && !entry.name.startsWith('.')) {
        visit(path, () => statSync(path).isFile() && read(path));
      }
    }
  };

  if (stats.isDirectory()) walk(target);
  else read(target);
  if (files.length === 0)
    throw new Error(`"${given}" holds no readable Markdown file, memories.db or memory.jsonl.`);
  return { files, problems, notes };
}

/** A running server may move pages from the log into the database between the two reads. */
function readWithWal(given: string): [Uint8Array, Uint8Array?] {
  // The log lies beside the file itself, not beside a link to it. A pipe has no real path.
  const path = statSync(given).isFile() ? realpathSync(given) : given;
  for (let attempt = 0; attempt < READ_ATTEMPTS; attempt += 1) {
    const before = statSync(path).mtimeMs;
    const bytes = readFileSync(path);
    if (!statSync(`${path}-wal`, { throwIfNoEntry: false })) return [bytes];
    const wal = readFileSync(`${path}-wal`);
    if (statSync(path).mtimeMs === before) return [bytes, wal];
  }
  throw new Error(
    `${basename(path)} keeps changing. Stop the program that writes it, and try again.`,
  );
}
