import {
  appendFileSync,
  closeSync,
  existsSync,
  fstatSync,
  openSync,
  readSync,
  rmSync,
} from 'node:fs';
import { join } from 'node:path';
import type { VectorRecord } from '../../src/lib/shared/batch';
import { randomSecret } from '../../src/lib/protocol/handshake';
import { replaceFile } from '../files';
import { decode, encode } from './records';

const ID_CHARS = 16;

/**
 * The vectors that engines have made, so that a refill need not embed everything again. They can be
 * rebuilt, so this file is never flushed and a damaged line is simply left out.
 */
export class VectorFile {
  readonly #path: string;

  constructor(dir: string) {
    this.#path = join(dir, 'vectors.cache');
  }

  get exists(): boolean {
    return existsSync(this.#path);
  }

  /** Names the end of the file. A rewritten file has a new id, and is read again from its start. */
  get cursor(): string {
    return this.#read(Infinity).cursor;
  }

  append(records: VectorRecord[]): void {
    if (!this.exists) this.#rewrite([]);
    // The newline closes any line that a crash cut short.
    appendFileSync(this.#path, `\n${records.map(encode).join('')}`);
  }

  after(cursor: string): VectorRecord[] {
    const [id, offset] = cursor.split(':');
    const sameFile = this.cursor.startsWith(`${id}:`);
    return decode<VectorRecord>(this.#read(sameFile ? Number(offset) : ID_CHARS).bytes).records;
  }

  erase(isPurged: (uid: string) => boolean): void {
    try {
      if (this.exists) this.#rewrite(this.after('').filter(({ uid }) => !isPurged(uid)));
    } catch {
      // Without room for a second file, the engines send them all again.
      rmSync(this.#path, { force: true });
    }
  }

  #rewrite(records: VectorRecord[]): void {
    replaceFile(
      this.#path,
      `${randomSecret().slice(0, ID_CHARS)}\n${records.map(encode).join('')}`,
    );
  }

  #read(from: number): { bytes: Buffer; cursor: string } {
    if (!this.exists) return { bytes: Buffer.alloc(0), cursor: '' };
    const fd = openSync(this.#path, 'r');
    try {
      const { size } = fstatSync(fd);
      const id = Buffer.alloc(ID_CHARS);
      const bytes = Buffer.alloc(Math.max(0, size - from));
      readSync(fd, id, 0, ID_CHARS, 0);
      if (bytes.length > 0) readSync(fd, bytes, 0, bytes.length, from);
      return { bytes, cursor: `${id.toString('latin1').replace(/\W/g, '_')}:${size}` };
    } finally {
      closeSync(fd);
    }
  }
}
