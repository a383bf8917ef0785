/**
 * Keeps ciphertext for one owner, and serves the app. It knows nothing about memories.
 *
 *     GET             /v1/heads?after=STAMP            the version vector, once the stamp differs
 *     GET             /v1/packs/REPLICA?from=&to=      a page of packs
 *     GET, POST, PUT  /v1/packs/REPLICA/FIRST?last=    read a bulky pack, add a pack, replace one
 *     GET             /v1/files?prefix=
 *     GET, PUT, DELETE /v1/files/NAME
 */
import { serveApp } from './app';
import { done, Refusal, type Env } from './env';
import { getFile, listFiles, putFile } from './files';
import { addPack, heads, readBulky, readPacks, replacePack } from './packs';

const PACKS = /^packs\/([\w-]{1,64})(?:\/(\d+))?$/;
const FILE = /^files(\/[\w-]{1,64}){1,4}$/;
/** The token, sealed with the recovery secret, under a name that only that secret gives. */
const SEALED_TOKEN = /^files\/keys\/[0-9a-f]{64}$/;
const LEAST_TOKEN_CHARS = 16;

/** The token is never a cookie, so any origin may try one. */
const HEADERS = {
  'x-memora-sync': '1',
  'cache-control': 'no-store',
  'access-control-allow-origin': '*',
  'access-control-allow-methods': 'GET, POST, PUT, DELETE',
  'access-control-allow-headers': 'authorization, content-type',
  'access-control-expose-headers': 'x-memora-sync, retry-after',
  'access-control-max-age': '86400',
};

export default {
  async fetch(request: Request, env: Env): Promise<Response> {
    const url = new URL(request.url);
    if (!url.pathname.startsWith('/v1/')) return serveApp(request, env);
    const response = await route(request, url, env).catch(explain);
    for (const [name, value] of Object.entries(HEADERS)) response.headers.set(name, value);
    return response;
  },
};

async function route(request: Request, url: URL, env: Env): Promise<Response> {
  const { method } = request;
  const path = url.pathname.slice('/v1/'.length);
  const query = (name: string): string => url.searchParams.get(name) ?? '';
  if (method === 'OPTIONS') return done();
  if (method === 'GET' && SEALED_TOKEN.test(path)) return getFile(env, path);
  await admit(request, env);

  if (method === 'GET' && path === 'heads') return heads(env, query('after'));
  if (method === 'GET' && path === 'files') {
    const keys = await listFiles(env, `files/${query('prefix')}`);
    return Response.json({ names: keys.map((key) => key.slice('files/'.length)) });
  }
  if (FILE.test(path)) {
    if (method === 'GET') return getFile(env, path);
    if (method === 'PUT') return putFile(env, path, request).then(done);
    if (method === 'DELETE') return env.FILES.delete(path).then(done);
  }
  const [, replica, start] = PACKS.exec(path) ?? [];
  if (replica && method === 'GET') {
    return start
      ? readBulky(env, replica, sequence(start))
      : readPacks(env, replica, sequence(query('from')), sequence(query('to')));
  }
  if (replica && start && (method === 'POST' || method === 'PUT')) {
    const place = { replica, first: sequence(start), last: sequence(query('last')) };
    if (place.last < place.first) throw new Refusal(400, 'A pack cannot end before it starts.');
    return (method === 'POST' ? addPack : replacePack)(env, place, request);
  }
  throw new Refusal(400, 'There is no such request.');
}

/** Hashes are compared, so the time that it takes tells nothing about the token. */
async function admit(request: Request, { SYNC_TOKEN = '' }: Env): Promise<void> {
  if (SYNC_TOKEN.length < LEAST_TOKEN_CHARS)
    throw new Refusal(
      401,
      `The Worker needs a SYNC_TOKEN of ${LEAST_TOKEN_CHARS} or more characters`,
    );
  const hash = async (text: string): Promise<string> =>
    new Uint8Array(await crypto.subtle.digest('SHA-256', new TextEncoder().encode(text))).join();
  const given = request.headers.get('authorization') ?? '';
  if ((await hash(given)) !== (await hash(`Bearer ${SYNC_TOKEN}`)))
    throw new Refusal(401, 'wrong token');
}

function sequence(text: string): number {
  if (/^[1-9]\d{0,11}$/.test(text)) return Number(text);
  throw new Refusal(400, 'A sequence number is a whole number from 1.');
}

/** D1 and R2 tell their limits apart only in the text of an error. */
function explain(error: unknown): Response {
  const message = error instanceof Error ? error.message : String(error);
  const reply = (status: number, said = message): Response =>
    Response.json({ message: said }, { status });
  if (error instanceof Refusal) return reply(error.status);
  if (/no such table/.test(message)) return reply(500, 'the D1 migrations have not been applied');
  if (/daily|maximum (DB|account)|SQLITE_FULL|quota/i.test(message)) return reply(507);
  if (/overloaded|too many|concurrent request rate/i.test(message)) return reply(429);
  return reply(500);
}
