/** A folder on this machine, as an import reads it. */
import { existsSync, readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, relative, resolve, sep } from 'node:path';
import type { Tree } from '../../src/lib/protocol/files/tree';
import { LIMITS } from '../../src/lib/shared/limits';
import { gitIn } from '../repository/git';

/** A character takes at most so many bytes. */
const MAX_TEXT_BYTES = 4 * LIMITS.documentChars;

export function pathFrom(root: string, path: string): string {
  return relative(root, path).split(sep).join('/');
}

/** The top of the checkout that a folder lies in. */
export function worktreeOf(folder: string): string | undefined {
  // A home that is a repository of dotfiles is no project: ~/.claude/CLAUDE.md holds for all.
  const homes = [homedir(), existsSync(homedir()) && realpathSync.native(homedir())];
  for (let dir = folder; !homes.includes(dir) && dir !== dirname(dir); dir = dirname(dir))
    if (existsSync(join(dir, '.git'))) return dir;
  return undefined;
}

/** `root` is a real path. */
export function diskTree(root: string, isRepository: boolean): Tree {
  const at = (path: string): string => resolve(root, path.replace(/^~(?=\/)/, homedir));
  const promised = <T>(work: () => T): Promise<T> => Promise.resolve().then(work);
  return {
    isRepository,
    excludes: () => excludesOf(root),
    // Links to folders are not followed, as they can loop.
    list: (folder) =>
      promised(() =>
        readdirSync(at(folder), { withFileTypes: true }).map((entry) => ({
          name: entry.name,
          isFolder: entry.isDirectory(),
        })),
      ),
    read: (path) =>
      promised(() => {
        if (statSync(at(path)).size > MAX_TEXT_BYTES)
          throw new Error(`it has over ${LIMITS.documentChars} characters`);
        return readFileSync(at(path));
      }),
    resolve: (path) =>
      promised(() =>
        existsSync(at(path)) && statSync(at(path)).isFile()
          ? pathFrom(root, realpathSync.native(at(path)))
          : undefined,
      ),
  };
}

async function excludesOf(root: string): Promise<string> {
  // Without git, the files are where it usually keeps them.
  const git = async (...args: string[]): Promise<string | undefined> =>
    (await gitIn(root)(args).catch(() => undefined))?.trim();
  const settings = process.env.XDG_CONFIG_HOME || join(homedir(), '.config');
  return [
    (await git('config', '--path', 'core.excludesFile')) || join(settings, 'git', 'ignore'),
    (await git('rev-parse', '--git-path', 'info/exclude')) || join('.git', 'info', 'exclude'),
  ]
    .map((path) => resolve(root, path))
    .filter((path) => existsSync(path) && statSync(path).isFile())
    .map((path) => readFileSync(path, 'utf8'))
    .join('\n');
}
