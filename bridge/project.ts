/** Finds out where an agent, a hook or a command works. Which project that is, the engine says. */
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import type { Checkout } from '../src/lib/shared/checkout';
import { MemoraError } from '../src/lib/shared/errors';
import { codeOf, readIfThere } from './files';

const MAX_NAME = 56;
/** For all calls of git together. They block, so a hook's must end before its deadline. */
export const GIT_MS = { server: 15_000, hook: 1_500 };
/** Walking a longer history to its first commit would hold up a hook. */
const MAX_COMMITS = 1_000;
/** How long a running server goes on without asking git whether the remote has changed. */
const FRESH_MS = 10_000;

type Git = (...args: string[]) => string | undefined;

/** The folder in which the client was started, wherever its shell has gone since. */
export function folderOf(env: NodeJS.ProcessEnv, cwd: string): string {
  // Cursor fills in MEMORA_PROJECT_DIR, but leaves its placeholder while no folder is open.
  const named = env.MEMORA_PROJECT_DIR?.startsWith('${') ? undefined : env.MEMORA_PROJECT_DIR;
  return resolve(cwd, named || env.CLAUDE_PROJECT_DIR || '.');
}

/** The name that `MEMORA_PROJECT` gives, or else the checkout. */
export function projectOf(
  home: string,
  env: NodeJS.ProcessEnv = process.env,
  cwd = process.cwd(),
  gitMs = GIT_MS.server,
): string | Checkout {
  if (!env.MEMORA_PROJECT) return checkoutAt(home, folderOf(env, cwd), gitMs);
  const name = env.MEMORA_PROJECT.trim().toLowerCase();
  if (/^[a-z0-9_-]{1,64}$/.test(name)) return name;
  throw new MemoraError(
    'invalid_setting',
    `MEMORA_PROJECT must be 1 to 64 of a-z, 0-9, _ and -, but is "${env.MEMORA_PROJECT}".`,
  );
}

/** What to call the project until the engine has said. */
export function nameOf(project: string | Checkout): string {
  return typeof project === 'string' ? project : project.name;
}

/** `projectOf` for a process that runs for hours. A folder that has gone stays as it was last seen. */
export function followProject(home: string): () => string | Checkout {
  const cwd = process.cwd();
  const folder = folderOf(process.env, cwd);
  const look = (): string | Checkout => projectOf(home, process.env, cwd);
  let [project, seenAt] = [look(), Date.now()];
  return () => {
    if (Date.now() - seenAt > FRESH_MS && existsSync(folder))
      [project, seenAt] = [look(), Date.now()];
    return project;
  };
}

export function checkoutAt(home: string, start: string, gitMs = GIT_MS.server): Checkout {
  const git = gitIn(start, gitMs);
  const common = git('rev-parse', '--git-common-dir');
  const gitDir = common && resolve(start, common);
  const top = !gitDir ? start : basename(gitDir).startsWith('.') ? dirname(gitDir) : gitDir;
  const folder = realPath(top);
  const place = { folder, inode: inodeOf(folder), gitInode: gitDir && inodeOf(gitDir) };

  // The first release kept a file for each name, with the remote that had taken it.
  const holderOf = (name: string): string | undefined => readIfThere(join(home, 'projects', name));

  const url = gitDir && remoteUrl(git);
  if (url) {
    const address = withoutUser(url);
    const name = normalise(basename(address.replace(/(?:\.git)?(?:\?.*|#[^/]*)$/s, '')));
    const id = `${name}-${hash(address, 6)}`;
    const holder = holderOf(name);
    return {
      ...place,
      remote: remoteOf(url, folder),
      name: holder && holder !== address ? id : name,
      id,
      since: holder === undefined ? undefined : 0,
    };
  }
  const root = gitDir && firstCommit(git);
  const name = normalise(gitDir ? basename(top).replace(/\.git$/, '') : basename(top));
  const since = Math.floor(statSync(folder, { throwIfNoEntry: false })?.birthtimeMs ?? 0);
  const id = `${name}-${hash(root ?? folder, 6)}`;
  return { ...place, root, name, id, since, nameHeld: holderOf(name) !== undefined };
}

/** A git that hangs is an error: taking the folder for no repository would name another project. */
function gitIn(cwd: string, ms: number): Git {
  const deadline = Date.now() + ms;
  return (...args) => {
    try {
      return execFileSync('git', args, {
        cwd,
        encoding: 'utf8',
        stdio: ['ignore', 'pipe', 'ignore'],
        timeout: Math.max(1, deadline - Date.now()),
      }).trim();
    } catch (error) {
      if (codeOf(error) !== 'ETIMEDOUT') return undefined;
      throw new MemoraError(
        'invalid_setting',
        `git did not answer in ${cwd}, so the project is unknown. Set MEMORA_PROJECT to name it.`,
      );
    }
  };
}

/** Only `origin`, or else the first: a fork's `upstream` is another project. */
function remoteUrl(git: Git): string | undefined {
  const remotes = git('remote')?.split('\n') ?? [];
  return remotes[0] && git('remote', 'get-url', remotes.includes('origin') ? 'origin' : remotes[0]);
}

function firstCommit(git: Git): string | undefined {
  const limit = `--max-count=${MAX_COMMITS}`;
  const last = git('rev-list', '--first-parent', '--parents', limit, 'HEAD', '--')
    ?.split('\n')
    .pop();
  return last?.includes(' ') ? undefined : last;
}

/** The same for a remote's https and ssh addresses. */
function withoutUser(url: string): string {
  return url
    .replace(/^[a-z+]+:\/\//i, '')
    .replace(/^[^/]*@/, '')
    .replace(/:\d+\/|[:\\]/g, '/')
    .replace(/\/*(?:\.git)?\/*$/, '')
    .toLowerCase();
}

/** What goes into the log. All that is no plain host and path may hold a secret, and is only hashed. */
function remoteOf(url: string, folder: string): string {
  const path = url.replace(/^file:\/\//, '');
  // As for git, a colon before the first slash makes it an address, unless it is a drive's.
  if (!/^[^/\\]{2,}:/.test(path)) return realPath(resolve(folder, path.replace(/[/\\]\.git$/, '')));
  const address = withoutUser(url.replace(/\?[^@]*$/, ''));
  if (/^[\p{L}\p{N}_.~%/-]+$/u.test(address)) return address;
  return `hidden-${hash(address.replace(/^.*@/s, ''), 12)}`;
}

function realPath(path: string): string {
  return existsSync(path) ? realpathSync.native(path) : path;
}

/** Without a birth time, a new folder could pass for the deleted one whose inode it got. */
function inodeOf(path: string): string | undefined {
  const stats = statSync(path, { bigint: true, throwIfNoEntry: false });
  return stats && hash(`${stats.ino} ${stats.birthtimeNs || realPath(path)}`, 16);
}

function normalise(name: string): string {
  const plain = name.normalize('NFKD').replace(/\p{M}/gu, '').toLowerCase().replaceAll('ß', 'ss');
  const slug = plain.replace(/[^a-z0-9_-]+/g, '-').replace(/^-+|-+$/g, '');
  // Names that lose letters here, as in other scripts, must not fall together.
  const lossy = !slug || slug.length > MAX_NAME || /(?![a-z])\p{L}/u.test(plain);
  if (lossy) return `${slug.slice(0, MAX_NAME - 7) || 'project'}-${hash(name.normalize('NFC'), 6)}`;
  return slug === 'global' ? 'global-project' : slug;
}

function hash(text: string, length: number): string {
  return createHash('sha256').update(text).digest('hex').slice(0, length);
}
