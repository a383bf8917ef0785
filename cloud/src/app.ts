import type { Env } from './env';

/** Cloudflare serves the app's files by itself. This answers for the addresses that are not files. */
export async function serveApp(request: Request, { ASSETS }: Env): Promise<Response> {
  const { origin, pathname } = new URL(request.url);
  if (!ASSETS || !['GET', 'HEAD'].includes(request.method))
    return new Response('Not found.', { status: 404 });
  if (!pathname.includes('.')) return ASSETS.fetch(`${origin}/`);

  // A file over the limit for assets was uploaded compressed.
  const packed = await ASSETS.fetch(`${origin}${pathname}.gz`);
  if (!packed.ok) return packed;
  const headers = new Headers(packed.headers);
  headers.set('content-encoding', 'gzip');
  headers.set(
    'content-type',
    pathname.endsWith('.wasm') ? 'application/wasm' : 'application/octet-stream',
  );
  return new Response(packed.body, { headers, encodeBody: 'manual' } as ResponseInit);
}
