/** Reads for an import what a browser was given: loose files, and folders as lists of their files. */
import { messageOf } from '../../shared/errors';
import { checkImportSize } from '../../shared/limits';
import type { InputFile, Remark } from '../../shared/transfer';
import { findIn, type Target } from './find';
import { folderOf, inside, type Tree } from './tree';

export interface Picked {
  /** With the name of the folder that was chosen. */
  path: string;
  open(): Promise<{ size: number; arrayBuffer(): Promise<ArrayBuffer> }>;
}

export interface Chosen {
  files: InputFile[];
  problems: Remark[];
  notes: Remark[];
}

export async function readPicked(picked: Picked[]): Promise<Chosen> {
  const reader = new Reader(picked);
  const loose = picked.filter(({ path }) => !path.includes('/'));
  const names = new Set(loose.map(({ path }) => path));
  await reader.take(
    '',
    [...names].map((path) => ({ path, isFolder: false })),
  );
  // Loose files of one name, as from a search, are different files.
  for (const file of loose)
    if (reader.byPath.get(file.path) !== file) await reader.read(file, file);
  for (const [name, isFolder] of reader.folders.get('') ?? [])
    if (isFolder) await reader.take(name, [{ path: '', isFolder }]);
  return reader.chosen;
}

class Reader {
  readonly chosen: Chosen = { files: [], problems: [], notes: [] };
  readonly byPath = new Map<string, Picked>();
  /** For each folder, its entries and whether each is a folder. */
  readonly folders = new Map<string, Map<string, boolean>>();
  #size = 0;

  constructor(picked: Picked[]) {
    for (const file of picked) {
      this.byPath.set(file.path, file);
      for (let path = file.path; path; path = folderOf(path)) {
        const folder = folderOf(path);
        if (!this.folders.has(folder)) this.folders.set(folder, new Map());
        this.folders.get(folder)!.set(nameOf(path), path !== file.path);
      }
    }
  }

  async take(top: string, targets: Target[]): Promise<void> {
    const tree = this.#tree(top);
    const found = await findIn(tree, targets);
    for (const { path, scope } of found.files) {
      const whole = inside(top, path);
      const place = tree.isRepository
        ? { path, location: path, repository: nameOf(top) }
        : { path: whole };
      await this.read(this.byPath.get(whole)!, { ...place, scope });
      const log = top && this.byPath.get(`${whole}-wal`);
      if (log) await this.read(log, { path: `${place.path}-wal` });
    }
    this.chosen.problems.push(...found.problems);
    this.chosen.notes.push(...found.notes);
    for (const inner of found.repositories)
      await this.take(inside(top, inner), [{ path: '', isFolder: true }]);
  }

  async read(
    file: Picked,
    { path, location, repository, scope }: Omit<InputFile, 'bytes'>,
  ): Promise<void> {
    const failed = (error: unknown): undefined =>
      void this.chosen.problems.push({
        file: path,
        message: `cannot be read (${messageOf(error)}).`,
      });
    const opened = await file.open().catch(failed);
    checkImportSize((this.#size += opened?.size ?? 0));
    const buffer = await opened?.arrayBuffer().catch(failed);
    if (buffer)
      this.chosen.files.push({ path, location, repository, scope, bytes: new Uint8Array(buffer) });
  }

  #tree(top: string): Tree {
    const at = (path: string): string => (path ? inside(top, path) : top);
    return {
      isRepository: top !== '' && this.folders.get(top)!.has('.git'),
      list: (folder) =>
        Promise.resolve(
          [...this.folders.get(at(folder))!].map(([name, isFolder]) => ({ name, isFolder })),
        ),
      read: async (path) =>
        new Uint8Array(await (await this.byPath.get(at(path))!.open()).arrayBuffer()),
      resolve: (path) => Promise.resolve(this.byPath.has(at(path)) ? path : undefined),
    };
  }
}

function nameOf(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1);
}
