/**
 * The rule files of one repository or folder that this machine follows. Only `memora import` adds to
 * them, so nothing that an agent stores or that sync brings can have a file read.
 */
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { Target } from '../../src/lib/protocol/files/find';
import { readState, replaceFile } from '../files';

export interface FollowedTarget extends Target {
  /** A file that no client reads where it lies. Throwing it away takes nothing back. */
  loose?: boolean;
}

export interface Followed {
  /** The real path at which the others start. */
  root: string;
  /** Those of its checkout, if it is a repository. */
  repository?: { folder: string; inode?: string };
  /** Set if the import named one. */
  project?: string;
  /** What was imported. A rule file that appears in one of these folders is followed too. */
  targets: FollowedTarget[];
  /** The hash of each file, as its memories have it. */
  hashes: Record<string, string>;
}

export function hashOf(data: Uint8Array | string): string {
  return createHash('sha256').update(data).digest('hex').slice(0, 32);
}

const folderIn = (home: string): string => join(home, 'followed');
const fileOf = (home: string, { root, project }: Pick<Followed, 'root' | 'project'>): string =>
  join(folderIn(home), `${hashOf(JSON.stringify([root, project]))}.json`);

export function allFollowed(home: string): Followed[] {
  const names = existsSync(folderIn(home)) ? readdirSync(folderIn(home)) : [];
  return names
    .filter((name) => name.endsWith('.json'))
    .map((name) => readState<Followed>(join(folderIn(home), name)))
    .filter((held): held is Followed => Boolean(held.root && held.targets && held.hashes));
}

export function saveFollowed(home: string, followed: Followed): void {
  mkdirSync(folderIn(home), { recursive: true, mode: 0o700 });
  replaceFile(fileOf(home, followed), JSON.stringify(followed));
}

export function forgetFollowed(home: string, followed: Followed): void {
  rmSync(fileOf(home, followed), { force: true });
}

/** Whichever projects its files went to. */
export function stopFollowing(home: string, root: string): void {
  for (const followed of allFollowed(home))
    if (followed.root === root) forgetFollowed(home, followed);
}

/** Without looking for new files, which takes a walk through the repository. */
export function hasChanged({ root, hashes }: Followed): boolean {
  return Object.entries(hashes).some(([path, hash]) => {
    const isFile = statSync(join(root, path), { throwIfNoEntry: false })?.isFile();
    return !isFile || hashOf(readFileSync(join(root, path))) !== hash;
  });
}
