import { statSync } from 'node:fs';

/** A disk that decays changes neither a file's size nor its time. */
const RECHECK_MS = 60 * 60 * 1000;

/** Tells which files have changed since they were last checked, or have not been checked for long. */
export class Readings {
  readonly #last = new Map<string, { at: number; stamp: string }>();

  isDue(path: string, now: number): boolean {
    const last = this.#last.get(path);
    return !last || Math.abs(now - last.at) > RECHECK_MS || last.stamp !== stampOf(path);
  }

  note(path: string, now: number): void {
    this.#last.set(path, { at: now, stamp: stampOf(path) });
  }
}

function stampOf(path: string): string {
  const stats = statSync(path, { throwIfNoEntry: false });
  return `${stats?.size} ${stats?.ctimeMs}`;
}
