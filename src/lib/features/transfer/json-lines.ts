/** A memory to a line, as `{"content": "…", "tags": […]}`. */
import { Unreadable } from '../../shared/errors';
import { isRecord } from '../../shared/json';
import { parseJson } from '../../text/decode';
import type { Job } from './job';
import type { PlacedEntry } from './python/entries';

/** Any of so many lines may tell, so that a damaged one does not hide what the file is. */
const TELLING_LINES = 20;

/** Undefined for a file of another format. */
export function jsonLines(job: Job, file: string, text: string): PlacedEntry[] | undefined {
  // An array that has one entry to a line is still one value.
  if (/^\s*(?:\[|\{(?:[ \t]*\n|\s*"(?:format|count|memories|entities)"))/.test(text))
    return undefined;
  if (!text.trimStart().split('\n', TELLING_LINES).some(isMemory)) return undefined;
  return text.split('\n').flatMap((line, index) => {
    const position = `line ${index + 1}`;
    try {
      return line.trim() ? [{ position, entry: parseJson(line) }] : [];
    } catch (error) {
      // A position inside one line says nothing of the file.
      job.reject(file, position, new Unreadable((error as Unreadable).message));
      return [];
    }
  });
}

function isMemory(line: string): boolean {
  try {
    const value = parseJson(line);
    return isRecord(value) && 'content' in value;
  } catch {
    return false;
  }
}
