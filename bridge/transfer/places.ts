/** Which repository the files of a folder belong to. */
import { existsSync, readdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, join, parse } from 'node:path';
import type { Checkout } from '../../src/lib/shared/checkout';
import { checkoutAt } from '../project';

export interface Place {
  checkout?: Checkout;
  note?: string;
}

/** Claude Code names a project's folder after its path, with `-` for all but letters and digits. */
const slugOf = (path: string): string => path.replace(/[^A-Za-z0-9]/g, '-');

export function placeOf(folder: string, home: string): Place {
  const projectAt = (dir: string): Place => ({ checkout: checkoutAt(home, dir) });
  if (basename(folder) === 'memory' && basename(dirname(dirname(folder))) === 'projects') {
    const slug = basename(dirname(folder));
    const drive = /^([A-Za-z])--/.exec(slug)?.[1];
    const root = drive && process.platform === 'win32' ? `${drive}:\\` : parse(folder).root;
    const repository = folderWithSlug(root, slug);
    if (repository) return projectAt(repository);
    if (drive || slug.startsWith('-'))
      return {
        note: 'belongs to a repository that is not on this machine, so its facts count as global. --project names another place.',
      };
  }
  // A home that is a repository of dotfiles is no project: ~/.claude/CLAUDE.md holds for all.
  for (let dir = folder; dir !== homedir() && dir !== dirname(dir); dir = dirname(dir)) {
    if (existsSync(join(dir, '.git'))) return projectAt(dir);
  }
  return {};
}

/** The name cannot be turned back into a path, so the folders that fit it are tried. */
function folderWithSlug(dir: string, slug: string): string | undefined {
  if (slugOf(dir) === slug) return dir;
  try {
    return readdirSync(dir)
      .map((name) => join(dir, name))
      .filter((path) => `${slug}-`.startsWith(`${slugOf(path)}-`))
      .map((path) => folderWithSlug(path, slug))
      .find(Boolean);
  } catch {
    return undefined;
  }
}
