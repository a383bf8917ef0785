import { createHash } from 'node:crypto';

/** Without what a formatter changes. */
export function unformatted(code: string): string {
  return code
    .replace(/[\s;]+/g, '')
    .replaceAll("'", '"')
    .replace(/,(?=[)\]}]|$)/g, '');
}

export function hashOf(text: string, length: number): string {
  return createHash('sha256').update(text).digest('base64url').slice(0, length);
}
