/** Which repository a folder of Claude Code's auto-memory belongs to. */
import { readdirSync } from 'node:fs';
import { basename, dirname, join, parse } from 'node:path';
import type { Checkout } from '../../src/lib/shared/checkout';
import { checkoutAt } from '../project';

export interface Place {
  checkout?: Checkout;
  note?: string;
}

/** Claude Code names a project's folder after its path, with `-` for all but letters and digits. */
const slugOf = (path: string): string => path.replace(/[^A-Za-z0-9]/g, '-');

/** Empty for any other folder. */
export function autoMemoryOf(folder: string, home: string): Place {
  if (basename(folder) !== 'memory' || basename(dirname(dirname(folder))) !== 'projects') return {};
  const slug = basename(dirname(folder));
  const drive = /^([A-Za-z])--/.exec(slug)?.[1];
  const root = drive && process.platform === 'win32' ? `${drive}:\\` : parse(folder).root;
  const repository = folderWithSlug(root, slug);
  if (repository) return { checkout: checkoutAt(home, repository) };
  if (!drive && !slug.startsWith('-')) return {};
  return {
    note: 'belongs to a repository that is not on this machine, so its facts count as global. --project names another place.',
  };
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
