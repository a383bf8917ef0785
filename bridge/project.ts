import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { mkdirSync, writeFileSync } from 'node:fs';
import { basename, dirname, join, resolve, sep } from 'node:path';
import { MemoraError } from '../src/lib/shared/errors';
import { codeOf, readIfThere } from './files';

const MAX_NAME = 56;
/** For all calls of git together. They block, so a hook's must end before its deadline. */
const GIT_MS = { server: 15_000, hook: 1_500 };

type Git = (cwd: string, ...args: string[]) => string | undefined;

/** The project of an agent that works in this environment. */
export function projectOf(
  home: string,
  env: NodeJS.ProcessEnv = process.env,
  cwd = process.cwd(),
  git = gitWithin(GIT_MS.server),
): string {
  if (env.MEMORA_PROJECT) {
    const name = env.MEMORA_PROJECT.trim().toLowerCase();
    if (/^[a-z0-9_-]{1,64}$/.test(name)) return name;
    throw new MemoraError(
      'invalid_setting',
      `MEMORA_PROJECT must be 1 to 64 of a-z, 0-9, _ and -, but is "${env.MEMORA_PROJECT}".`,
    );
  }
  // Cursor fills in MEMORA_PROJECT_DIR, but leaves its placeholder while no folder is open.
  const named = env.MEMORA_PROJECT_DIR?.startsWith('${') ? undefined : env.MEMORA_PROJECT_DIR;
  const folder = resolve(cwd, named || env.CLAUDE_PROJECT_DIR || '.');
  const gitDir = git(folder, 'rev-parse', '--git-common-dir');
  if (!gitDir) return normalise(basename(folder));

  const remotes = git(folder, 'remote')?.split('\n') ?? [];
  const url =
    remotes[0] &&
    git(folder, 'remote', 'get-url', remotes.includes('origin') ? 'origin' : remotes[0]);
  if (url) return nameFor(home, canonicalRemote(url));
  const shared = resolve(folder, gitDir);
  return normalise(
    basename(basename(shared).startsWith('.') ? dirname(shared) : shared).replace(/\.git$/, ''),
  );
}

/**
 * The project of a hook's event. Outside git a subfolder has a name of its own, so there the folder
 * in which the client was started counts, as it does for the server.
 */
export function projectOfEvent(home: string, env: NodeJS.ProcessEnv, cwd: string): string {
  const git = gitWithin(GIT_MS.hook);
  const root = env.CLAUDE_PROJECT_DIR;
  const strayed = root && cwd.startsWith(join(root, sep)) && !git(cwd, 'rev-parse', '--git-dir');
  return projectOf(home, { MEMORA_PROJECT: env.MEMORA_PROJECT }, strayed ? root : cwd, git);
}

/** A git that hangs is an error: taking the folder for no repository would name another project. */
function gitWithin(ms: number): Git {
  const deadline = Date.now() + ms;
  return (cwd, ...args) => {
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

/** The same for a remote's https and ssh addresses, and free of credentials. */
function canonicalRemote(url: string): string {
  return url
    .replace(/^[a-z+]+:\/\//i, '')
    .replace(/^[^/]*@/, '')
    .replace(/:\d+\/|[:\\]/g, '/')
    .replace(/\/*(?:\.git)?\/*$/, '')
    .toLowerCase();
}

/** The first remote to use a name keeps it. A file for each name records which one that was. */
function nameFor(home: string, remote: string): string {
  const name = normalise(basename(remote));
  const path = join(home, 'projects', name);
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  try {
    writeFileSync(path, remote, { flag: 'wx' });
  } catch (error) {
    if (codeOf(error) !== 'EEXIST') throw error;
  }
  // Empty means that another agent, most likely of the same repository, is just writing it.
  return (readIfThere(path) || remote) === remote ? name : `${name}-${shortHash(remote)}`;
}

function normalise(name: string): string {
  const plain = name.normalize('NFKD').replace(/\p{M}/gu, '').toLowerCase().replaceAll('ß', 'ss');
  const slug = plain.replace(/[^a-z0-9_-]+/g, '-').replace(/^-+|-+$/g, '');
  // Names that lose letters here, as in other scripts, must not fall together.
  const lossy = !slug || slug.length > MAX_NAME || /(?![a-z])\p{L}/u.test(plain);
  if (lossy)
    return `${slug.slice(0, MAX_NAME - 7) || 'project'}-${shortHash(name.normalize('NFC'))}`;
  return slug === 'global' ? 'global-project' : slug;
}

function shortHash(text: string): string {
  return createHash('sha256').update(text).digest('hex').slice(0, 6);
}
