import { Transform } from 'node:stream';

const NEWLINE = 0x0a;

/**
 * Passes on only whole lines. The SDK's stdio reader copies its buffer for every chunk and goes deaf
 * at a size limit, so a very large call would hang and never be told that it is too large.
 */
export function wholeLines(): Transform {
  let held: Buffer[] = [];
  return new Transform({
    transform(chunk: Buffer, _, done) {
      const end = chunk.lastIndexOf(NEWLINE) + 1;
      if (end > 0) {
        this.push(Buffer.concat([...held, chunk.subarray(0, end)]));
        held = [];
      }
      held.push(chunk.subarray(end));
      done();
    },
  });
}
