/** Apart from `setup.ts`, so that the hub starts without the schema library. */
import { fromBase64url } from '@exodus/bytes/base64.js';
import { z } from 'zod';
import { MemoraError } from '../../shared/errors';
import { TARGET, type Target } from '../../shared/sync';
import { asSecret, parseSecret } from './secret';
import { ANY_CODE, checkTarget, CODE_PREFIX, type Setup } from './setup';

/** Reads a join code, or a link that ends in one. */
export function parseCode(given: string): Setup {
  const code = given.replace(/\s/g, '').replace(/^.*#/, '');
  let fields: { target: Target; secret: string };
  try {
    if (!code.startsWith(CODE_PREFIX)) throw new Error('no prefix');
    const body = fromBase64url(code.slice(CODE_PREFIX.length));
    const json: unknown = JSON.parse(new TextDecoder().decode(body));
    fields = { target: TARGET.parse(json), ...z.object({ secret: z.string() }).parse(json) };
  } catch {
    throw new MemoraError('invalid_input', whyNot(code));
  }
  return { v: 1, target: checkTarget(fields.target), secret: parseSecret(fields.secret) };
}

function whyNot(code: string): string {
  if (asSecret(code))
    return 'That is a recovery secret, which names no endpoint. Add --worker URL or --s3 BUCKET_URL.';
  if (code.search(ANY_CODE) === 0 && !code.startsWith(CODE_PREFIX))
    return 'That join code is from a newer version of Memora. Update Memora here.';
  return `That is not a whole join code. One starts with ${CODE_PREFIX}, and \`memora sync invite\` prints it on a device that syncs.`;
}
