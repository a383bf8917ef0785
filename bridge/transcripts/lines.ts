/** Reads a file of JSON lines in bounded memory, however long the file or a line of it is. */
import { createReadStream } from 'node:fs';
import { parseObject } from '../../src/lib/protocol/handshake';

/** A prompt with a few screenshots fits. A longer line is a tool's output. */
const MAX_LINE_BYTES = 16 * 2 ** 20;
const NEWLINE = 0x0a;

export type Line = Record<string, unknown> | 'broken' | 'oversized';

export async function* linesOf(path: string, start = 0): AsyncGenerator<Line[]> {
  const decoder = new TextDecoder();
  let [held, size]: [Buffer[], number] = [[], 0];
  const hold = (part: Buffer): void => {
    size += part.length;
    if (size > MAX_LINE_BYTES) held = [];
    else held.push(part);
  };
  const take = (): Line[] => {
    const isOversized = size > MAX_LINE_BYTES;
    const text = decoder.decode(held.length === 1 ? held[0] : Buffer.concat(held));
    [held, size] = [[], 0];
    if (isOversized) return ['oversized'];
    return /\S/.test(text) ? [parseObject(text) ?? 'broken'] : [];
  };

  for await (const chunk of createReadStream(path, { start }) as AsyncIterable<Buffer>) {
    const lines: Line[] = [];
    let from = 0;
    for (let end; (end = chunk.indexOf(NEWLINE, from)) >= 0; from = end + 1) {
      hold(chunk.subarray(from, end));
      lines.push(...take());
    }
    hold(chunk.subarray(from));
    yield lines;
  }
  yield take();
}
