/** Where a hook works, found without git as far as that can be done. */
import { existsSync, mkdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { writeFileSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, relative, resolve } from 'node:path';
import type { Request } from '../../src/lib/shared/calls';
import { parseObject } from '../../src/lib/protocol/handshake';
import { folderOf, GIT_MS, projectOf } from '../project';
import { scratchFile } from './conversation';

export class Place {
  /** Where the client was started. */
  readonly folder: string;
  /** The top of its checkout, if it is in one. */
  readonly root: string | undefined;

  constructor(private readonly cwd: string) {
    this.folder = folderOf(process.env, cwd);
    this.root = rootAbove(realPath(this.folder));
  }

  /** What git said is kept until a conversation starts here, or the repository is another. */
  project(home: string, afresh: boolean): Request['project'] {
    const path = scratchFile(home, { folder: this.folder, named: process.env.MEMORA_PROJECT });
    const stamp = JSON.stringify([
      statSync(this.folder, { throwIfNoEntry: false })?.birthtimeMs,
      this.root,
      this.root && statOf(join(commonDirOf(this.root), 'config'))?.ctimeMs,
    ]);
    const held = !afresh && existsSync(path) ? parseObject(readFileSync(path, 'utf8')) : undefined;
    if (held?.stamp === stamp) return held.project as Request['project'];
    const project = projectOf(home, process.env, this.cwd, GIT_MS.hook);
    try {
      mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
      writeFileSync(path, JSON.stringify({ stamp, project }));
    } catch {
      // On a full disk git is asked each time.
    }
    return project;
  }

  /** From the top of the checkout, or of another worktree of it. Undefined for a file elsewhere. */
  pathOf(given: string): string | undefined {
    const file = realPath(resolve(this.cwd, given));
    const own = rootAbove(dirname(file));
    const isKin = own && this.root && commonDirOf(own) === commonDirOf(this.root);
    const path = relative(isKin ? own : (this.root ?? realPath(this.folder)), file);
    const parts = path.split(/[/\\]/);
    return !path || parts[0] === '..' || isAbsolute(path) ? undefined : parts.join('/');
  }
}

const statOf = (path: string): { ctimeMs: number; isFile(): boolean } | undefined =>
  existsSync(path) ? statSync(path) : undefined;

function rootAbove(folder: string): string | undefined {
  if (existsSync(join(folder, '.git'))) return folder;
  return dirname(folder) === folder ? undefined : rootAbove(dirname(folder));
}

/** In a worktree, `.git` is a file that names a folder in `worktrees` of the common one. */
function commonDirOf(root: string): string {
  const path = join(root, '.git');
  if (!statOf(path)?.isFile()) return path;
  const own = resolve(root, readFileSync(path, 'utf8').replace('gitdir:', '').trim());
  return realPath(basename(dirname(own)) === 'worktrees' ? join(own, '../..') : own);
}

/** Also of a file that is yet to be made. */
function realPath(path: string): string {
  if (existsSync(path)) return realpathSync.native(path);
  return dirname(path) === path ? path : join(realPath(dirname(path)), basename(path));
}
