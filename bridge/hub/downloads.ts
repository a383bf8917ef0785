import { statSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { messageOf } from '../../src/lib/shared/errors';
import {
  CATALOG,
  pathOf,
  sizeOf,
  specOf,
  type ModelFile,
  type ModelSpec,
} from '../../src/lib/shared/catalog';
import type { Download } from '../../src/lib/protocol/messages';
import { fetchFile, sha256Of } from './fetch-file';
import { log } from './log';

const FIRST_RETRY_MS = 2_000;
const LAST_RETRY_MS = 60_000;
const REPORT_MS = 250;

export function modelFilePath(dir: string, spec: ModelSpec, file: ModelFile): string {
  return join(dir, ...pathOf(spec, file).replace('/resolve/', '/').split('/'));
}

/** A file gets its name only once its hash has been checked. */
export function hasFile(dir: string, spec: ModelSpec, file: ModelFile): boolean {
  return statSync(modelFilePath(dir, spec, file), { throwIfNoEntry: false })?.size === file.bytes;
}

/** The paths of the files that are there, but are not what they should be. */
export async function damagedFiles(dir: string, spec: ModelSpec): Promise<string[]> {
  const damaged: string[] = [];
  for (const file of spec.files.filter((candidate) => hasFile(dir, spec, candidate))) {
    const path = modelFilePath(dir, spec, file);
    if ((await sha256Of(path)) !== file.sha256) damaged.push(path);
  }
  return damaged;
}

/** Fetches the files of a model that the cache lacks. */
export async function fetchModel(
  dir: string,
  spec: ModelSpec,
  onProgress: (bytes: number) => void,
  signal?: AbortSignal,
): Promise<void> {
  const endpoint = (process.env.HF_ENDPOINT || 'https://huggingface.co').replace(/\/+$/, '');
  let done = 0;
  for (const file of spec.files) {
    if (!hasFile(dir, spec, file)) {
      const [url, path] = [`${endpoint}/${pathOf(spec, file)}`, modelFilePath(dir, spec, file)];
      await fetchFile(url, path, file, (bytes) => onProgress(done + bytes), signal);
    }
    done += file.bytes;
  }
}

/** Fetches models into the cache, one at a time in the order asked for, and keeps trying. */
export class Downloads {
  readonly states: Record<string, Download> = {};

  #queue: Promise<void> = Promise.resolve();
  readonly #retries = new Map<string, { delay: number; timer: NodeJS.Timeout; failedAt: number }>();
  #reportedAt = 0;

  constructor(
    private readonly dir: string,
    private readonly changed: () => void,
  ) {
    for (const spec of CATALOG) this.#look(spec);
  }

  want(id: string): void {
    const spec = CATALOG.find((candidate) => candidate.id === id);
    const { state, received = 0 } = this.states[id] ?? {};
    const retry = this.#retries.get(id);
    if (!spec || state === 'ready' || state === 'downloading') return;
    if (retry && Date.now() - retry.failedAt < FIRST_RETRY_MS) return;
    clearTimeout(retry?.timer);
    // The last failure is kept until bytes arrive, so that results go on naming it.
    this.states[id] = { ...this.states[id], state: 'downloading', received };
    this.#queue = this.#queue.then(() => this.#fetch(spec));
    this.changed();
  }

  /** Checks a model that would not load, and fetches again what is damaged or gone. */
  async verify(id: string): Promise<void> {
    const spec = specOf(id);
    if (!spec || this.states[id]?.state !== 'ready') return;
    for (const path of await damagedFiles(this.dir, spec)) await rm(path);
    this.#look(spec);
    this.want(id);
  }

  #look(spec: ModelSpec): void {
    const ready = spec.files.every((file) => hasFile(this.dir, spec, file));
    this.states[spec.id] = ready
      ? { state: 'ready', received: sizeOf(spec) }
      : { state: 'absent', received: 0 };
  }

  async #fetch(spec: ModelSpec): Promise<void> {
    try {
      await fetchModel(this.dir, spec, (bytes) => this.#progress(spec.id, bytes));
      this.#retries.delete(spec.id);
      this.#look(spec);
    } catch (error) {
      log(`${spec.id} was not downloaded`, error);
      const problem = `its download failed: ${messageOf(error)}`;
      const delay = Math.min(
        LAST_RETRY_MS,
        2 * (this.#retries.get(spec.id)?.delay ?? FIRST_RETRY_MS),
      );
      this.states[spec.id] = { state: 'failed', received: this.states[spec.id]!.received, problem };
      this.#retries.set(spec.id, {
        delay,
        failedAt: Date.now(),
        timer: setTimeout(() => this.want(spec.id), delay).unref(),
      });
    }
    this.changed();
  }

  #progress(id: string, received: number): void {
    this.states[id] = { state: 'downloading', received };
    if (Date.now() - this.#reportedAt < REPORT_MS) return;
    this.#reportedAt = Date.now();
    this.changed();
  }
}
