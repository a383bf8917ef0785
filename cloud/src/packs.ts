/** Sealed batches in D1. A bulky pack has its row there and its body in R2. */
import { done, Refusal, type Env } from './env';
import { getFile, listFiles, putFile } from './files';

export interface Place {
  replica: string;
  first: number;
  last: number;
}

/** The free plan allows 50 queries in one request. */
const LOOKS = 30;
const LOOK_MS = 2_000;
const ROW_CHARS = 64_000;
/** A reply of this size is built well within the free plan's 10 ms. */
const PAGE_ROWS = 50;
const PAGE_CHARS = 400_000;
const PAGE_FILES = 6;

/** Holds the request until something is uploaded, so that a waiting device costs one request a minute. */
export async function heads({ DB }: Env, after: string): Promise<Response> {
  for (let look = 1; ; look++) {
    const stamp = String((await DB.prepare('SELECT count FROM stamp').first('count')) ?? 0);
    if (stamp !== after) {
      const rows = await DB.prepare('SELECT replica, last FROM heads').raw<[string, number]>();
      return Response.json({ stamp, vector: Object.fromEntries(rows) });
    }
    if (look === LOOKS) return Response.json({ stamp });
    await new Promise((resolve) => setTimeout(resolve, LOOK_MS));
  }
}

export async function readPacks(
  { DB }: Env,
  replica: string,
  from: number,
  to: number,
): Promise<Response> {
  const { results } = await DB.prepare(
    `SELECT first, last, body FROM packs WHERE replica = ?1 AND first <= ?3 AND first >= coalesce(
       (SELECT first FROM packs WHERE replica = ?1 AND first <= ?2 ORDER BY first DESC LIMIT 1), 0)
     ORDER BY first LIMIT ${PAGE_ROWS}`,
  )
    .bind(replica, from, to)
    .all<{ body: string | null }>();
  let size = 0;
  const packs = results.filter(({ body }) => {
    const fits = size < PAGE_CHARS;
    size += body?.length ?? PAGE_CHARS / PAGE_FILES;
    return fits;
  });
  return Response.json({ packs });
}

export async function readBulky(env: Env, replica: string, first: number): Promise<Response> {
  const row = env.DB.prepare('SELECT file FROM packs WHERE replica = ? AND first = ?');
  return getFile(env, await row.bind(replica, first).first<string>('file'));
}

export async function addPack(env: Env, place: Place, request: Request): Promise<Response> {
  const { DB } = env;
  const { replica, first, last } = place;
  const { body, file } = await store(env, place, request);
  const [added] = await DB.batch([
    DB.prepare('INSERT OR IGNORE INTO packs VALUES (?, ?, ?, ?, ?) RETURNING first').bind(
      ...[replica, first, last, body, file],
    ),
    DB.prepare(
      `INSERT INTO heads SELECT replica, last FROM packs WHERE replica = ? AND first = ?
       ON CONFLICT DO UPDATE SET last = max(last, excluded.last)`,
    ).bind(replica, first),
    DB.prepare('INSERT INTO stamp VALUES (1, 1) ON CONFLICT DO UPDATE SET count = count + 1'),
  ]);
  if (added!.results.length > 0) return done();
  if (file) await env.FILES.delete(file);
  throw new Refusal(409, 'A pack starts there already.');
}

export async function replacePack(env: Env, place: Place, request: Request): Promise<Response> {
  const { body, file } = await store(env, place, request);
  // The old body goes, and with it any that an upload left when it was cut off.
  const earlier = (await listFiles(env, folderOf(place))).filter((key) => key !== file);
  const held = await env.DB.prepare(
    'UPDATE packs SET body = ?, file = ? WHERE replica = ? AND first = ? AND last = ? RETURNING first',
  )
    .bind(body, file, place.replica, place.first, place.last)
    .first();
  const spare = held ? earlier : file ? [file] : [];
  if (spare.length > 0) await env.FILES.delete(spare);
  if (!held) throw new Refusal(409, 'There is no such pack.');
  return done();
}

const folderOf = ({ replica, first }: Place): string => `packs/${replica}/${first}/`;

async function store(
  env: Env,
  place: Place,
  request: Request,
): Promise<{ body: string | null; file: string | null }> {
  if (request.headers.get('content-type')?.startsWith('text/plain')) {
    const body = await request.text();
    if (body.length > ROW_CHARS) throw new Refusal(413, 'That is too long for a row.');
    return { body, file: null };
  }
  // A name of its own, so that an upload which loses its place overwrites nothing.
  const file = folderOf(place) + crypto.randomUUID();
  await putFile(env, file, request);
  return { body: null, file };
}
