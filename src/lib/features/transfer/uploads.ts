/** Files on their way in. They may hold secrets, so they stay in memory and never reach the disk. */
import { fromBase64 } from '@exodus/bytes/base64.js';
import { MemoraError } from '../../shared/errors';
import { checkImportSize } from '../../shared/limits';
import type { Store } from '../../store/store';
import type { Job } from './job';
import type { InputFile } from '../../shared/transfer';

interface Part extends Omit<InputFile, 'bytes'> {
  /** The file's place among the upload's files. */
  file: number;
  offset: number;
  data: string;
}

const IDLE_MS = 5 * 60_000;

const uploads = new WeakMap<Store['log'], Map<string, Upload>>();

export class Upload {
  job: Job | undefined;
  /** The number of the call that is due next. */
  round = 0;

  readonly #files = new Map<
    number,
    Omit<InputFile, 'bytes'> & { parts: Map<number, Uint8Array> }
  >();
  #bytes = 0;
  #expiry: ReturnType<typeof setTimeout> | undefined;

  private constructor(private readonly forget: () => void) {}

  /** The upload with this id, or an empty one. It goes when nobody has asked for it for a while. */
  static of(store: Store, id: string): Upload {
    const held = uploads.get(store.log) ?? new Map<string, Upload>();
    const upload = held.get(id) ?? new Upload(() => held.delete(id));
    uploads.set(store.log, held.set(id, upload));
    clearTimeout(upload.#expiry);
    upload.#expiry = setTimeout(upload.forget, IDLE_MS);
    return upload;
  }

  add({ file, offset, data, ...place }: Part): void {
    const { parts } = this.#files.get(file) ?? { parts: new Map<number, Uint8Array>() };
    if (parts.has(offset)) return;
    const bytes = fromBase64(data);
    checkImportSize(this.#bytes + bytes.length);
    this.#bytes += bytes.length;
    this.#files.set(file, { ...place, parts: parts.set(offset, bytes) });
  }

  /** Hands the files over, if all of them came to this engine. */
  take(count: number, size: number): InputFile[] {
    if (this.#files.size !== count || this.#bytes !== size) throw uploadLost();
    const files = [...this.#files.values()].map(({ parts, ...place }) => {
      const bytes = new Uint8Array([...parts.values()].reduce((sum, part) => sum + part.length, 0));
      for (const [offset, part] of parts) bytes.set(part, offset);
      return { ...place, bytes };
    });
    this.#files.clear();
    return files;
  }

  close(): void {
    clearTimeout(this.#expiry);
    this.forget();
  }
}

export function uploadLost(): MemoraError {
  return new MemoraError(
    'upload_lost',
    'Another browser took over during the import. Import again: it goes on where it stopped.',
  );
}
