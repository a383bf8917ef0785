import { join } from 'node:path';
import type { Config } from '../config';
import { readState, replaceFile } from '../files';
import { findBrowsers, isShell } from './find';
import { hasProfile } from './headless';

interface Remembered {
  /** The browser that last served, and so wrote the profile. */
  program: string;
  /** When each browser failed that was tried before one that worked. */
  failedAt: Record<string, number>;
}

/** A browser that did not start may have been updated or allowed since. */
const RETRY_MS = 7 * 24 * 3_600_000;

const pathIn = (home: string): string => join(home, 'browser.json');

export const lastBrowser = (home: string): string | undefined =>
  readState<Remembered>(pathIn(home)).program;

/** Which browser to run headless. Each is tried in turn, and the outcome is remembered. */
export class BrowserChoice {
  /** Why each has failed, since one last worked or none was left. */
  readonly #causes = new Map<string, string>();
  #saved: string | undefined;

  constructor(
    private readonly config: Config,
    private readonly profileIsSpare: () => boolean,
    private readonly find = (): string[] => findBrowsers(config),
  ) {}

  /** Those that are left to try, best first. */
  candidates(): string[] {
    const { failedAt = {} } = readState<Remembered>(pathIn(this.config.home));
    const lately = (path: string): number => Number(Date.now() - (failedAt[path] ?? 0) < RETRY_MS);
    const left = this.find()
      .filter((path) => !this.#causes.has(path))
      .sort((a, b) => lately(a) - lately(b));
    const owner = left.find((path) => this.#wroteProfile(path));
    return owner && this.endangersProfile(left[0]!) ? [...new Set([owner, ...left])] : left;
  }

  /** An older browser may discard what a newer one stored, which may be the only sound copy. */
  endangersProfile(program: string): boolean {
    return !this.#wroteProfile(program) && hasProfile(this.config.home) && !this.profileIsSpare();
  }

  /** Gives all the causes once none is left to try. The next round then starts from the first. */
  failed(program: string, cause: string): string | undefined {
    this.#causes.set(program, cause);
    if (this.find().some((path) => !this.#causes.has(path))) return undefined;
    const causes = [...this.#causes.values()].join(' ');
    this.#causes.clear();
    return causes;
  }

  worked(program: string): void {
    if (program === this.#saved && this.#causes.size === 0) return;
    const path = pathIn(this.config.home);
    const held = readState<Remembered>(path);
    const failures = [...this.#causes.keys()].map((failed) => [failed, Date.now()] as const);
    const earlier = Object.entries(held.failedAt ?? {}).filter(([other]) => other !== program);
    const now: Remembered = { program, failedAt: Object.fromEntries([...earlier, ...failures]) };
    this.#saved = program;
    this.#causes.clear();
    try {
      if (JSON.stringify(now) !== JSON.stringify(held)) replaceFile(path, JSON.stringify(now));
    } catch {
      // On a full disk, the next hub finds it out again.
    }
  }

  /** Where none is remembered, it was no shell. */
  #wroteProfile(program: string): boolean {
    const last = lastBrowser(this.config.home);
    return last ? program === last : !isShell(program);
  }
}
