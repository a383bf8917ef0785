/** From bytes to text, and from text to checked values, with errors that say where. */
import type { z } from 'zod';
import { messageOf, Unreadable } from '../shared/errors';

/** The text with `\n` for every line ending. `guessed` means that it was read as Windows-1252. */
export function decodeText(bytes: Uint8Array): { text: string; guessed: boolean } {
  const [first, second] = bytes;
  const little = (first === 0xff && second === 0xfe) || (first !== 0 && second === 0);
  const big = (first === 0xfe && second === 0xff) || (first === 0 && second !== 0);
  let text = new TextDecoder(little ? 'utf-16le' : big ? 'utf-16be' : 'utf-8').decode(bytes);
  if (text.includes('\0'))
    throw new Unreadable('is not text: it holds NUL bytes. If it is text, save it as UTF-8.');

  const guessed = !little && !big && text.includes('\ufffd') && !isUtf8(bytes);
  if (guessed && /[\u0080-\ufffc]/.test(text.replace(/\ufffd+.?|.(?=\ufffd)/g, ''))) {
    const position = lineAt(text, text.indexOf('\ufffd'));
    throw new Unreadable('mixes UTF-8 with another encoding. Save it as UTF-8.', position);
  }
  // Without `stream`, Node 20 reads this encoding as Latin-1.
  if (guessed) text = new TextDecoder('windows-1252').decode(bytes, { stream: true });
  return { text: text.replace(/\r\n?/g, '\n'), guessed };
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

function isUtf8(bytes: Uint8Array): boolean {
  try {
    new TextDecoder('utf-8', { fatal: true }).decode(bytes);
    return true;
  } catch {
    return false;
  }
}

function lineAt(text: string, offset: number): string {
  return `line ${text.slice(0, offset).split('\n').length}`;
}
