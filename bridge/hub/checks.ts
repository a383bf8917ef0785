/** The last check of each checkout, for the app. It belongs to this machine, and holds no text or code. */
import { join } from 'node:path';
import type { Check, KeptCheck } from '../../src/lib/shared/check';
import { readState, replaceFile } from '../files';
import { log } from './log';

const MAX_CHECKS = 10;
const MAX_FINDINGS = 100;

export class Checks {
  /** The newest first. */
  all: KeptCheck[];

  readonly #path: string;

  constructor(home: string) {
    this.#path = join(home, 'checks.json');
    const { checks } = readState<{ checks: KeptCheck[] }>(this.#path);
    this.all = Array.isArray(checks) ? checks : [];
  }

  keep({ project, folder, checked, total, findings }: Check): void {
    if (folder === undefined) return;
    const bare = findings.slice(0, MAX_FINDINGS).map(({ location, id, drift, replaced_by }) => ({
      location,
      id,
      drift: drift?.map((one) => (one.state === 'changed' ? { ...one, now: undefined } : one)),
      replaced_by: replaced_by?.map((other) => ({ id: other.id })),
    }));
    const check = { at: Date.now(), project, folder, checked, total, findings: bare };
    this.#save(
      [check, ...this.all.filter((other) => other.folder !== folder)].slice(0, MAX_CHECKS),
    );
  }

  /** After a purge, since a finding has the names that its note had. */
  clear(): void {
    if (this.all.length > 0) this.#save([]);
  }

  #save(checks: KeptCheck[]): void {
    this.all = checks;
    try {
      replaceFile(this.#path, JSON.stringify({ checks }));
    } catch (error) {
      log('the check was not kept', error);
    }
  }
}
