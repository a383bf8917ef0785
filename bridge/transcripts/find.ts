/** Where the clients keep their transcripts, and which of those may be a repository's. Nothing is opened here. */
import { existsSync, readdirSync, realpathSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, relative, resolve, sep } from 'node:path';
import { fieldsOf, type Git } from '../repository/git';

export interface Transcripts {
  /** The newest first. */
  paths: string[];
  /** Those that Codex has compressed. They are not read. */
  compressed: number;
  isOurs(cwd: string): boolean;
}

/** Claude Code cuts a longer name of a folder, and adds a hash. */
const MAX_NAME = 200;

const realPath = (path: string): string => (existsSync(path) ? realpathSync.native(path) : path);
const folderName = (path: string): string => path.replace(/[^a-zA-Z0-9]/g, '-').slice(0, MAX_NAME);

function filesIn(folder: string, recursive = false): string[] {
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) return [];
  return readdirSync(folder, { recursive, encoding: 'utf8' }).map((name) => join(folder, name));
}

/** A repository inside another is a project of its own. */
function isWithin(root: string, path: string): boolean {
  if (relative(root, path).split(sep)[0] === '..' || !resolve(path).startsWith(root)) return false;
  for (let folder = path; folder.length > root.length; folder = dirname(folder))
    if (existsSync(join(folder, '.git'))) return false;
  return true;
}

export async function findTranscripts(
  git: Git,
  folder: string,
  env = process.env,
): Promise<Transcripts> {
  const worktrees = fieldsOf(await git(['worktree', 'list', '--porcelain']), '\n').flatMap(
    (line) => /^worktree (.+)/.exec(line)?.[1] ?? [],
  );
  const top = fieldsOf(await git(['rev-parse', '--show-toplevel']), '\n');
  const named = top.length > 0 ? [...top, ...worktrees] : [folder];
  const roots = [...new Set(named.map((path) => realPath(resolve(path))))];
  const names = roots.map(folderName);

  const projects = join(env.CLAUDE_CONFIG_DIR || join(homedir(), '.claude'), 'projects');
  const codex = env.CODEX_HOME || join(homedir(), '.codex');
  // `shop-admin` gets the same name as `shop/admin`, so only a transcript's records can tell.
  const mayBeOurs = (path: string): boolean =>
    names.some((name) => `${relative(projects, path)}-`.startsWith(`${name}-`));
  const found = [
    ...filesIn(projects)
      .filter(mayBeOurs)
      .flatMap((path) => filesIn(path)),
    ...['sessions', 'archived_sessions'].flatMap((name) => filesIn(join(codex, name), true)),
  ];
  const paths = found
    .filter((path) => path.endsWith('.jsonl'))
    .map((path) => ({ path, stats: statSync(path, { throwIfNoEntry: false }) }))
    .filter(({ stats }) => stats?.isFile())
    .sort((a, b) => b.stats!.mtimeMs - a.stats!.mtimeMs)
    .map(({ path }) => path);
  return {
    paths,
    compressed: found.filter((path) => path.endsWith('.jsonl.zst')).length,
    isOurs: (cwd) => roots.some((root) => isWithin(root, realPath(cwd))),
  };
}
