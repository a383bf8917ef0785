/** On a device without a bridge, the browser fetches the models itself, from their pinned addresses. */
import { bytesToHex } from '@noble/hashes/utils.js';
import { messageOf } from '../../shared/errors';
import type { Download } from '../../protocol/messages';
import { pathOf, specOf, type ModelFile, type ModelSpec } from '../../shared/catalog';
import { hasModelFile, keepModelFile } from './files';

const HOST = 'https://huggingface.co';
const RETRY_MS = 30_000;

/** One model at a time, in the order asked for. A finished one leaves `states`: it is in the cache. */
export class DirectDownloads {
  readonly states: Record<string, Download> = {};

  #queue: Promise<void> = Promise.resolve();
  readonly #failedAt = new Map<string, number>();

  constructor(private readonly events: { changed(): void; arrived(id: string): void }) {}

  /** What failed a moment ago is tried again only if the user `asked`. */
  want(id: string, asked: boolean): void {
    const spec = specOf(id);
    const resting = !asked && Date.now() - (this.#failedAt.get(id) ?? 0) < RETRY_MS;
    if (!spec || resting || this.states[id]?.state === 'downloading') return;
    this.states[id] = { state: 'downloading', received: 0 };
    this.#queue = this.#queue.then(() => this.#fetch(spec));
    this.events.changed();
  }

  async #fetch(spec: ModelSpec): Promise<void> {
    let done = 0;
    const progress = (bytes: number): void => {
      this.states[spec.id] = { state: 'downloading', received: done + bytes };
      this.events.changed();
    };
    try {
      for (const file of spec.files) {
        if (!(await hasModelFile(spec, file)))
          await keepModelFile(spec, file, await download(spec, file, progress));
        done += file.bytes;
      }
      delete this.states[spec.id];
      this.events.arrived(spec.id);
    } catch (error) {
      this.#failedAt.set(spec.id, Date.now());
      const problem = `its download failed: ${messageOf(error)}`;
      this.states[spec.id] = { state: 'failed', received: done, problem };
    }
    this.events.changed();
  }
}

async function download(
  spec: ModelSpec,
  file: ModelFile,
  progress: (bytes: number) => void,
): Promise<Uint8Array<ArrayBuffer>> {
  const response = await fetch(`${HOST}/${pathOf(spec, file)}`, {
    cache: 'no-store',
    referrerPolicy: 'no-referrer',
  });
  if (!response.ok) throw new Error(`${HOST} answered ${response.status} for ${file.path}`);
  const wrong = new Error(`${file.path} does not have its pinned checksum`);
  const bytes = new Uint8Array(file.bytes);
  const reader = response.body!.getReader();
  for (let size = 0, part = await reader.read(); !part.done; part = await reader.read()) {
    if (size + part.value.length > file.bytes) throw await reader.cancel().then(() => wrong);
    bytes.set(part.value, size);
    progress((size += part.value.length));
  }
  const hash = new Uint8Array(await crypto.subtle.digest('SHA-256', bytes));
  if (bytesToHex(hash) !== file.sha256) throw wrong;
  return bytes;
}
