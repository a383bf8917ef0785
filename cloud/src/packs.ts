/** Sealed batches in D1. A bulky pack has its row there and its body in R2. */
import { done, Refusal, type Env } from './env';
import { getFile, listFiles, putFile } from './files';

export interface Place {
  replica: string;
  first: number;
  last: number;
}

interface Stored {
  body: string | null;
  file: string | null;
}

const AT_PLACE = 'replica = ? AND first = ? AND last = ?';
/** The free plan allows 50 queries in one request. */
const LOOKS = 30;
const LOOK_MS = 2_000;
const ROW_CHARS = 64_000;
/** A reply of this size is built well within the free plan's 10 ms. */
const PAGE_ROWS = 50;
const PAGE_CHARS = 400_000;
const PAGE_FILES = 6;
/** R2's limit. */
const KEYS_PER_DELETE = 1_000;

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

/** One that would leave a gap is refused: the storage was emptied since its device last looked. */
export async function addPack(env: Env, place: Place, request: Request): Promise<Response> {
  const { DB } = env;
  const { replica, first, last } = place;
  const { body, file, others } = await store(env, place, request);
  const [added] = await DB.batch([
    DB.prepare(
      `INSERT OR IGNORE INTO packs SELECT ?1, ?2, ?3, ?4, ?5
       WHERE ?2 <= 1 + coalesce((SELECT last FROM heads WHERE replica = ?1), 0) RETURNING first`,
    ).bind(replica, first, last, body, file),
    DB.prepare(
      `INSERT INTO heads SELECT replica, last FROM packs WHERE replica = ? AND first = ?
       ON CONFLICT DO UPDATE SET last = max(last, excluded.last)`,
    ).bind(replica, first),
    DB.prepare('INSERT INTO stamp VALUES (1, 1) ON CONFLICT DO UPDATE SET count = count + 1'),
  ]);
  if (added!.results.length > 0) return discard(env, others).then(done);
  await discard(env, [file]);
  throw new Refusal(409, 'A pack starts there already, or the one before it is missing.');
}

/** Devices erase at the same time. Only one that finds the row unchanged may delete the other bodies. */
export async function replacePack(env: Env, place: Place, request: Request): Promise<Response> {
  const { DB } = env;
  const at = [place.replica, place.first, place.last];
  const old = await DB.prepare(`SELECT body, file FROM packs WHERE ${AT_PLACE}`)
    .bind(...at)
    .first<Stored>();
  const { body, file, others } = await store(env, place, request);
  const replaced =
    old &&
    (await DB.prepare(
      `UPDATE packs SET body = ?, file = ? WHERE ${AT_PLACE} AND body IS ? AND file IS ? RETURNING first`,
    )
      .bind(body, file, ...at, old.body, old.file)
      .first());
  if (replaced) return discard(env, others).then(done);
  await discard(env, [file]);
  throw new Refusal(409, 'That pack has just changed, or there is none.');
}

/** `others` are the place's earlier bodies in R2, with any that an upload left when it was cut off. */
async function store(
  env: Env,
  { replica, first }: Place,
  request: Request,
): Promise<Stored & { others: string[] }> {
  const folder = `packs/${replica}/${first}/`;
  const others = await listFiles(env, folder);
  if (request.headers.get('content-type')?.startsWith('text/plain')) {
    const body = await request.text();
    if (body.length > ROW_CHARS) throw new Refusal(413, 'That is too long for a row.');
    return { body, file: null, others };
  }
  // A name of its own, so that an upload which loses its place overwrites nothing.
  const file = folder + crypto.randomUUID();
  await putFile(env, file, request);
  return { body: null, file, others };
}

async function discard({ FILES }: Env, files: (string | null)[]): Promise<void> {
  const keys = files.filter((file): file is string => file !== null);
  for (let start = 0; start < keys.length; start += KEYS_PER_DELETE)
    await FILES.delete(keys.slice(start, start + KEYS_PER_DELETE));
}
