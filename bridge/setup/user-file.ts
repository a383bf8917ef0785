/** A configuration file of the user's. It is replaced whole or not at all, and keeps its mode. */
import { chmodSync, mkdirSync, readFileSync, readlinkSync, realpathSync } from 'node:fs';
import { accessSync, constants, lstatSync, rmSync, statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { messageOf } from '../../src/lib/shared/errors';
import { codeOf, replaceFile } from '../files';
import type { Step } from './plan';

const BOM = '\uFEFF';

export class UserFile {
  /** Without a byte order mark. Empty if there is no file. */
  readonly text: string;
  readonly eol: string;
  readonly #whole: string;

  constructor(readonly path: string) {
    this.#whole = this.#read();
    this.text = this.#whole.startsWith(BOM) ? this.#whole.slice(1) : this.#whole;
    this.eol = this.text.includes('\r\n') ? '\r\n' : '\n';
  }

  unreadable(problem: string): Error {
    return new Error(`${this.path} ${problem} Mend it and run this again. Nothing was changed.`);
  }

  /** The step that gives the file this text, or none if it has it. An empty text deletes it. */
  change(text: string, what: string, details: string[] = []): Step[] {
    if (text === this.text) return [];
    // A link, as into a repository of dotfiles, stays a link.
    const target = targetOf(this.path);
    const mode = statSync(target, { throwIfNoEntry: false })?.mode;
    try {
      if (mode !== undefined) accessSync(target, constants.W_OK);
    } catch {
      throw this.unreadable('is read-only.');
    }
    const apply = (): void => {
      if (this.#read() !== this.#whole)
        throw new Error(`${this.path} was changed meanwhile, and is left alone. Run this again.`);
      if (text === '' && !isLink(this.path)) return rmSync(target);
      mkdirSync(dirname(target), { recursive: true });
      replaceFile(target, (this.#whole.startsWith(BOM) ? BOM : '') + text);
      if (mode !== undefined) chmodSync(target, mode);
    };
    return [{ lines: [`${what} in ${this.path}`, ...details], path: this.path, apply }];
  }

  #read(): string {
    try {
      const decoder = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true });
      const text = decoder.decode(readFileSync(this.path));
      if (!text.includes('\0')) return text;
    } catch (error) {
      if (codeOf(error) === 'ENOENT') return '';
      if (!(error instanceof TypeError))
        throw this.unreadable(`cannot be read (${messageOf(error)}).`);
    }
    throw this.unreadable('is not UTF-8.');
  }
}

function isLink(path: string): boolean {
  return lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink() ?? false;
}

export function targetOf(path: string): string {
  if (!isLink(path)) return path;
  return targetOf(resolve(realpathSync(dirname(path)), readlinkSync(path)));
}
