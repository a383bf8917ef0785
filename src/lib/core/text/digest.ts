import { sha256 } from '@noble/hashes/sha2.js';
import { bytesToHex, utf8ToBytes } from '@noble/hashes/utils.js';

/** 96 bits of SHA-256, in hex. */
export function digest(text: string): string {
  return bytesToHex(sha256(utf8ToBytes(text)).subarray(0, 12));
}

/** Equal for texts that differ only in case, spacing, Unicode composition or a final full stop. */
export function fingerprint(text: string): string {
  return digest(
    text
      .normalize('NFC')
      .toLowerCase()
      .replace(/\s+/g, ' ')
      .trim()
      .replace(/(?<=[^\s.])[.。]$/, ''),
  );
}
