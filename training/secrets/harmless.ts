/** Text that holds no secret, and so needs no labels. */
import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { readNotesFile } from '../../bench/eval/training-files';

type Side = 'training' | 'validation';

const SOURCES = 'training/runs/sources';
const FILES_OF_A_REPOSITORY = 1_000;
const COMMITS = 10_000;
const FILE_CHARS = 30_000;

/** The judge's notes. */
export function notes(side: Side): string[] {
  return readdirSync('training/data/notes')
    .filter((name) => name.endsWith('.txt') && name.startsWith('v-') === (side === 'validation'))
    .flatMap((name) => readNotesFile(`training/data/notes/${name}`).notes.map(({ text }) => text));
}

/** The Markdown and the commit messages of the repositories in `data/people.txt`. */
export function documents(side: Side): string[] {
  const rows = readFileSync('training/data/people.txt', 'utf8').split('\n');
  return rows
    .filter((row) => row.startsWith(side))
    .flatMap((row) => {
      const [, name, commit] = row.split(' ') as [string, string, string];
      const git = (...args: string[]): string =>
        execFileSync('git', [`--git-dir=${SOURCES}/${name.replace('/', '+')}`, ...args], {
          encoding: 'utf8',
          maxBuffer: 2 ** 28,
        });
      const paths = git('ls-tree', '-rz', '--name-only', commit)
        .split('\0')
        .filter((path) => /\.md[cx]?$/.test(path));
      const step = Math.ceil(paths.length / FILES_OF_A_REPOSITORY);
      const files = paths
        .filter((_, at) => at % step === 0)
        .map((path) => git('show', `${commit}:${path}`).slice(0, FILE_CHARS));
      const messages = git('log', '-z', '--format=%B', `-n${COMMITS}`, commit).split('\0');
      return [...files, ...messages];
    });
}
