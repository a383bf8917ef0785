/** The end of a client's transcript. They grow to hundreds of megabytes, and their format is not promised. */
import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { parseObject } from '../../src/lib/protocol/handshake';

export interface Tail {
  /** The records that hold one of these texts. A line that is cut short holds nothing. */
  holding(...texts: string[]): Record<string, unknown>[];
  /** The size of the transcript. */
  end: number;
}

export const textOf = (value: unknown): string => (typeof value === 'string' ? value : '');

/** At most its last `maxBytes`, and nothing before the byte `from`. One that cannot be read is empty. */
export function readTail(path: string, maxBytes: number, from = 0): Tail {
  let [text, end] = ['', 0];
  let file: number | undefined;
  try {
    file = openSync(path, 'r');
    end = fstatSync(file).size;
    const start = Math.max(from <= end ? from : 0, end - maxBytes);
    const bytes = Buffer.alloc(end - start);
    readSync(file, bytes, 0, bytes.length, start);
    text = bytes.toString().replace(/^\uFEFF/, '');
  } catch {
    // A client may keep none, or not have written it yet.
  } finally {
    if (file !== undefined) closeSync(file);
  }
  const holding: Tail['holding'] = (...texts) =>
    text
      .split('\n')
      .filter((line) => texts.some((wanted) => line.includes(wanted)))
      .map((line) => parseObject(line) ?? {});
  return { holding, end };
}
