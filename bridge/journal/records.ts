/** The line format of the journal's files: eight hex digits of CRC-32, a space, JSON, a newline. */
import { crc32 } from 'node:zlib';

const NEWLINE = 0x0a;

export interface Decoded<T> {
  records: T[];
  /** Whole lines that fail their checksum, counted from 1. */
  damaged: { line: number; text: string }[];
  /** Bytes up to the last newline. What follows is a write that a crash cut short. */
  length: number;
}

export function encode(record: unknown): string {
  const json = JSON.stringify(record);
  return `${checksum(json)} ${json}\n`;
}

export function decode<T>(bytes: Buffer): Decoded<T> {
  const decoded: Decoded<T> = { records: [], damaged: [], length: 0 };
  for (let line = 1; ; line++) {
    const end = bytes.indexOf(NEWLINE, decoded.length);
    if (end === -1) {
      // A whole record that ends in another byte has lost its newline to damage, and was not torn.
      const tail = bytes.subarray(decoded.length);
      if (isSound(tail.subarray(0, -1))) decoded.damaged.push({ line, text: tail.toString() });
      return decoded;
    }
    const content = bytes.subarray(decoded.length, end);
    if (isSound(content)) decoded.records.push(JSON.parse(content.toString('utf8', 9)) as T);
    else decoded.damaged.push({ line, text: content.toString() });
    decoded.length = end + 1;
  }
}

function isSound(line: Buffer): boolean {
  return line.length > 9 && line.toString('latin1', 0, 9) === `${checksum(line.subarray(9))} `;
}

export function checksum(data: string | Buffer): string {
  return crc32(data).toString(16).padStart(8, '0');
}
