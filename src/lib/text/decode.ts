/** From bytes to text, and from text to checked values, with errors that say where. */
import { getBOMEncoding } from '@exodus/bytes/encoding-browser.js';
import type { z } from 'zod';
import { messageOf, Unreadable } from '../shared/errors';

/** The text with `\n` for every line ending. No encoding is guessed, since a wrong guess garbles memories. */
export function decodeText(bytes: Uint8Array): string {
  const decode = (fatal: boolean): string =>
    new TextDecoder(getBOMEncoding(bytes) ?? 'utf-8', { fatal })
      .decode(bytes)
      .replace(/\r\n?/g, '\n');
  let text: string;
  try {
    text = decode(true);
  } catch {
    text = decode(false);
    throw new Unreadable(
      'is not text in UTF-8. If it is text, save it as UTF-8.',
      lineAt(text, text.indexOf('\ufffd')),
    );
  }
  if (text.includes('\0'))
    throw new Unreadable('is not text: it holds NUL bytes. If it is text, save it as UTF-8.');
  return text;
}

export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    const message = messageOf(error);
    if (/end of JSON|unterminated/i.test(message))
      throw new Unreadable(
        'is not whole JSON: it seems to be cut short.',
        lineAt(text, text.length),
      );
    const offset = /position (\d+)/.exec(message)?.[1];
    // The rest of the message may quote a secret.
    const cause = message.replace(/(?:, (?:\.\.\.)?"| in JSON at| at position).*/s, '');
    throw new Unreadable(`is not valid JSON (${cause}).`, offset && lineAt(text, Number(offset)));
  }
}

/** The value as the schema gives it, or an error that names the first field that does not fit. */
export function checked<T>(schema: z.ZodType<T>, value: unknown, position?: string): T {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const { path, message } = result.error.issues[0]!;
  const problem = message
    .replace(/^Invalid input: /, '')
    .replace(/.*received undefined$/, 'is missing')
    .replace(/\.?$/, '.');
  throw new Unreadable(path.length > 0 ? `${path.join('.')}: ${problem}` : problem, position);
}

function lineAt(text: string, offset: number): string {
  return `line ${text.slice(0, offset).split('\n').length}`;
}
