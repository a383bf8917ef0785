/** Runs git to read a repository. No shell is involved, and git neither writes nor fetches. */
import { execFile } from 'node:child_process';
import { statSync } from 'node:fs';
import { MemoraError } from '../../src/lib/shared/errors';

const LIMIT_MS = 60_000;
const ENV = {
  GIT_OPTIONAL_LOCKS: '0',
  // A partial clone would go to its remote for what it lacks.
  GIT_NO_LAZY_FETCH: '1',
  GIT_ALLOW_PROTOCOL: '',
};
const SETTINGS = ['color.ui=false', 'core.quotePath=false', 'log.showSignature=false'];

/** Git's output, or undefined if it says no, as it does of a commit that it lacks. `fine` are other exit codes than 0 that count as success. */
export type Git = (args: string[], input?: string, fine?: number[]) => Promise<string | undefined>;

export function gitIn(cwd: string): Git {
  const options = { cwd, env: { ...process.env, ...ENV }, maxBuffer: 2 ** 28, timeout: LIMIT_MS };
  const settings = SETTINGS.flatMap((setting) => ['-c', setting]);
  return (args, input, fine = []) =>
    new Promise((resolve, reject) => {
      const child = execFile('git', [...settings, ...args], options, (error, output) => {
        if (!error) return resolve(output);
        if (typeof error.code === 'number')
          return resolve(fine.includes(error.code) ? output : undefined);
        const why = error.killed ? `took over ${LIMIT_MS / 1000} s` : `failed (${error.code})`;
        reject(new MemoraError('git_failed', `git ${args[0]} ${why} in ${cwd}.`));
      });
      // Git need not read it all.
      child.stdin?.on('error', () => undefined).end(input);
    });
}

export function fieldsOf(output: string | undefined, separator = '\0'): string[] {
  return output?.split(separator).filter(Boolean) ?? [];
}

/** Commits come from the log, and so from other devices and imports. None may pass for an option. */
export function isCommit(name: string | undefined): name is string {
  return name !== undefined && /^[0-9a-f]{40,64}$/.test(name);
}

/** Changes whenever one of the files does. */
export function stampOf(...paths: string[]): string {
  return paths
    .map((path) => {
      try {
        const stats = statSync(path, { throwIfNoEntry: false });
        return stats && `${stats.ino} ${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}`;
      } catch {
        return undefined;
      }
    })
    .join();
}

/** Keeps an answer while its stamp stays the same. A failure is not kept. */
export class Kept<T> {
  #held: { stamp: string; value: Promise<T> } | undefined;

  at(stamp: string, make: () => Promise<T>): Promise<T> {
    if (this.#held?.stamp === stamp) return this.#held.value;
    const held = (this.#held = { stamp, value: make() });
    held.value.catch(() => this.#held === held && (this.#held = undefined));
    return held.value;
  }
}
