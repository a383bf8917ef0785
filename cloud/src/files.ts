/** Sealed files in R2. Bodies are streamed, so their size costs no CPU time. */
import type { ReadableStream as WorkerStream } from '@cloudflare/workers-types';
import { Refusal, type Env } from './env';

export async function getFile({ FILES }: Env, key: string | null | undefined): Promise<Response> {
  const object = key ? await FILES.get(key) : null;
  if (!object) throw new Refusal(404, 'There is no such file.');
  return new Response(object.body as unknown as ReadableStream, {
    headers: { 'content-type': 'application/octet-stream' },
  });
}

export async function putFile({ FILES }: Env, key: string, request: Request): Promise<void> {
  if (!request.headers.has('content-length')) throw new Refusal(411, 'A length is needed.');
  await FILES.put(key, request.body as unknown as WorkerStream);
}

export async function listFiles({ FILES }: Env, prefix: string): Promise<string[]> {
  const keys: string[] = [];
  for (let cursor: string | undefined; ;) {
    const page = await FILES.list({ prefix, cursor });
    keys.push(...page.objects.map(({ key }) => key));
    if (!page.truncated) return keys;
    cursor = page.cursor;
  }
}
