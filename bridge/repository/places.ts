import { isAbsolute, posix, relative } from 'node:path';
import type { Worktree } from './worktree';

/** The paths from the root that a name may stand for: from where the caller works, or from the top. */
export function placesOf({ root, prefix }: Worktree, name: string, from = prefix): string[] {
  const path = name.replaceAll('\\', '/').replace(/(?<=.)\/$/, '');
  if (isAbsolute(path)) return [relative(root, path).replaceAll('\\', '/')];
  return [...new Set([posix.join(from, path), posix.normalize(path)])];
}
