import { sha256 } from '@noble/hashes/sha2.js';
import { bytesToHex, utf8ToBytes } from '@noble/hashes/utils.js';

/** 96 bits of SHA-256, in hex. */
export function digest(text: string): string {
  return bytesToHex(sha256(utf8ToBytes(text)).subarray(0, 12));
}

/** Case means something in flags, paths and code: `-d` is not `-D`. */
const PLAIN_WORD = /(?<!\S)\p{L}+(?=[.,:;!?]*(?!\S))/gu;

/** Equal for texts that differ only in the case of plain words, spacing, Unicode composition or a final full stop. */
export function fingerprint(text: string): string {
  return digest(
    text
      .normalize('NFC')
      .replace(PLAIN_WORD, (word) => word.toLowerCase())
      .replace(/\s+/g, ' ')
      .trim()
      .replace(/(?<=[^\s.])[.。]$/, ''),
  );
}
