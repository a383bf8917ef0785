/** The repository or the plain folder from which an import's paths start. */
import { realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, join, sep } from 'node:path';
import type { Tree } from '../../src/lib/protocol/files/tree';
import type { Checkout } from '../../src/lib/shared/checkout';
import { CLIENT_FOLDERS } from '../../src/lib/shared/rule-files';
import type { InputFile } from '../../src/lib/shared/transfer';
import { checkoutAt } from '../project';
import { diskTree, pathFrom, worktreeOf } from './disk-tree';

/** The top of what a folder is part of. Outside git, `.claude` belongs to the folder that holds it. */
export function topOf(folder: string): string {
  const parts = folder.split(sep);
  const client = parts.findLastIndex((name) => CLIENT_FOLDERS.includes(name));
  return worktreeOf(folder) ?? (client > 0 ? parts.slice(0, client).join(sep) || sep : folder);
}

export class Root {
  readonly folder: string;
  readonly tree: Tree;
  readonly checkout: Checkout | undefined;

  constructor(home: string, top: string, gitMs?: number) {
    this.folder = realpathSync.native(top);
    this.tree = diskTree(this.folder, worktreeOf(top) === top);
    this.checkout = this.tree.isRepository ? checkoutAt(home, this.folder, gitMs) : undefined;
  }

  /** How the engine is told of a file. Outside a repository, its name starts with the folder `chosen`. */
  place(path: string, chosen = dirname(join(this.folder, path))): Omit<InputFile, 'bytes'> {
    const { checkout } = this;
    if (checkout) return { path, location: path, checkout };
    const whole = join(this.folder, path);
    const below = pathFrom(chosen, whole);
    const inHome = whole.startsWith(homedir() + sep);
    return {
      path: below.startsWith('../') ? path : [basename(chosen), below].filter(Boolean).join('/'),
      location: inHome ? `~/${pathFrom(homedir(), whole)}` : whole.split(sep).join('/'),
    };
  }
}
