import { readFileSync } from 'node:fs';
import { messageOf } from '../../src/lib/shared/errors';

/** A data file's records: one for each line of JSONL, or the one value of a JSON file. */
export function readRecords<T>(path: string): T[] {
  const text = new TextDecoder().decode(readFileSync(path));
  const sources = path.endsWith('.jsonl') ? text.split('\n') : [text];
  return sources.flatMap((source, index) => {
    try {
      return source.trim() ? [JSON.parse(source) as T] : [];
    } catch (error) {
      throw new Error(`${path}, record ${index + 1}: ${messageOf(error)}`, { cause: error });
    }
  });
}

export function percent(part: number, whole: number): number {
  return Number(((100 * part) / whole).toFixed(1));
}
