import { appendFileSync, existsSync, mkdirSync, rmSync } from 'node:fs';
import { dirname, join, resolve, sep } from 'node:path';
import { readIfThere, replaceFile } from '../files';
import type { Piece } from '../../src/lib/shared/transfer';

const LIST = '.memora-export';

/** A folder that takes an export. It lists what it wrote, and never touches any other file. */
export class ExportFolder {
  readonly #dir: string;
  readonly #earlier: Set<string>;
  readonly #written = new Set<string>();

  constructor(dir: string) {
    if (!dir) throw new Error('--markdown needs a folder.');
    this.#dir = resolve(dir);
    mkdirSync(this.#dir, { recursive: true, mode: 0o700 });
    this.#earlier = new Set(readIfThere(join(this.#dir, LIST))?.split('\n').filter(Boolean));
  }

  append({ path, text, encoding }: Piece): void {
    const file = this.#place(path);
    if (!this.#written.has(path)) {
      if (this.#earlier.has(path)) rmSync(file, { force: true });
      else if (existsSync(file))
        throw new Error(
          `${file} is not from an earlier export. Move it, or choose another folder.`,
        );
      // Listed first, so that an export which is cut short can be run again.
      appendFileSync(join(this.#dir, LIST), `${path}\n`);
      mkdirSync(dirname(file), { recursive: true });
      this.#written.add(path);
    }
    appendFileSync(file, text, { encoding: encoding ?? 'utf8', mode: 0o600 });
  }

  /** Removes what only the earlier export had, which may since have been purged. Counts the files. */
  finish(): number {
    for (const path of this.#earlier) {
      if (!this.#written.has(path)) rmSync(this.#place(path), { force: true });
    }
    replaceFile(join(this.#dir, LIST), [...this.#written].map((path) => `${path}\n`).join(''));
    return this.#written.size;
  }

  #place(path: string): string {
    const file = resolve(this.#dir, path);
    if (!file.startsWith(join(this.#dir, sep)))
      throw new Error(`"${path}" is outside ${this.#dir}.`);
    return file;
  }
}
