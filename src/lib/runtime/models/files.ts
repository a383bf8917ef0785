/** Model files in the browser: from the hub, and from the Cache API when the hub is down. */
import { MODELS_PATH } from '../../protocol/messages';
import {
  CATALOG,
  LANGUAGE_CATALOG,
  pathOf,
  type ModelFile,
  type ModelSpec,
} from '../../shared/catalog';

export interface FileAccess {
  /** Absent while the hub is down. */
  bearer?: string;
  /** The headless browser always has a hub, so a copy would only take up space. */
  keep: boolean;
}

const CACHE = 'memora-models';

/** Holds what `prepared.ts` makes. */
export const preparedCache = ({ id, role }: ModelSpec): string =>
  role === 'judge' ? 'memora-prepared' : `memora-prepared-${id}`;

const urlOf = (spec: ModelSpec, file: ModelFile): string => MODELS_PATH + pathOf(spec, file);

export async function readModelFile(
  spec: ModelSpec,
  file: ModelFile,
  access: FileAccess,
): Promise<Uint8Array<ArrayBuffer>> {
  const url = urlOf(spec, file);
  const cache = access.keep ? await caches.open(CACHE) : undefined;
  const cached = await cache?.match(url);
  if (cached) return new Uint8Array(await cached.arrayBuffer());

  const response = await fetch(url, { headers: { authorization: `Bearer ${access.bearer}` } });
  if (!response.ok) throw new Error(`the hub answered ${response.status} for ${file.path}`);
  const bytes = new Uint8Array(await response.arrayBuffer());
  // A copy that does not fit costs only offline use.
  await cache?.put(url, new Response(bytes)).catch(() => undefined);
  return bytes;
}

export async function hasModelFile(spec: ModelSpec, file: ModelFile): Promise<boolean> {
  return Boolean(await (await caches.open(CACHE)).match(urlOf(spec, file)));
}

export async function keepModelFile(
  spec: ModelSpec,
  file: ModelFile,
  bytes: Uint8Array<ArrayBuffer>,
): Promise<void> {
  await (await caches.open(CACHE)).put(urlOf(spec, file), new Response(bytes));
}

export async function isCached(spec: ModelSpec): Promise<boolean> {
  const found = await Promise.all(spec.files.map((file) => hasModelFile(spec, file)));
  return found.every(Boolean);
}

export async function uncache(spec: ModelSpec): Promise<void> {
  const cache = await caches.open(CACHE);
  await Promise.all(spec.files.map((file) => cache.delete(urlOf(spec, file))));
  await caches.delete(preparedCache(spec));
}

/** Deletes the files of models that this version no longer has. */
export async function uncacheUnknown(): Promise<void> {
  const cache = await caches.open(CACHE);
  const known = [...CATALOG, ...LANGUAGE_CATALOG].flatMap((spec) =>
    spec.files.map((file) => urlOf(spec, file)),
  );
  for (const request of await cache.keys())
    if (!known.includes(new URL(request.url).pathname)) await cache.delete(request);
}
