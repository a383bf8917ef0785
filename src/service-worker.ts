/// <reference no-default-lib="true"/>
/// <reference lib="esnext" />
/// <reference lib="webworker" />
/// <reference types="@sveltejs/kit" />

/**
 * Serves one build from one cache. Each file is checked against the hash that the build gave it, so
 * a server that changes builds halfway can fail a request, but never get a file into this one.
 */
import { version } from '$service-worker';
import { FILE_LIST_PATH, type AppFile, type FileList } from './lib/shared/file-list';
import type { FromServiceWorker, ToServiceWorker } from './lib/ui/updates.svelte';

declare const self: ServiceWorkerGlobalScope;

const PREFIX = 'memora-app-';
const CACHE = PREFIX + version;
const PAGE = '/';
/** The hub's own routes, and the page of its headless browser. */
const NOT_OURS = /^\/(models|alive|engine|ws)(\/|$)/;

let listed: Promise<AppFile[]> | undefined;

function files(): Promise<AppFile[]> {
  return (listed ??= caches
    .match(FILE_LIST_PATH, { cacheName: CACHE })
    .then(async (response) => (response ? ((await response.json()) as FileList).files : [])));
}

/** With the hash in the key, a file that another build has cached can be taken over. */
const keyOf = ({ path, integrity }: AppFile): string => `${path}?${encodeURIComponent(integrity)}`;

async function download(path: string, integrity?: string): Promise<Response> {
  const response = await fetch(path, { integrity, cache: 'no-cache' });
  if (!response.ok) throw new Error(`${path}: ${response.status}`);
  // A static host may not send these, and without them the models get only one thread.
  const headers = new Headers(response.headers);
  headers.set('cross-origin-opener-policy', 'same-origin');
  headers.set('cross-origin-embedder-policy', 'require-corp');
  headers.delete('vary');
  return new Response(response.body, { headers });
}

async function install(): Promise<void> {
  const [list, page] = await Promise.all([download(FILE_LIST_PATH), download(PAGE)]);
  const { build, files } = (await list.clone().json()) as FileList;
  // Hosts add things to pages, so the page is known by the build that it names.
  if (build !== version || !(await page.clone().text()).includes(version))
    throw new Error('The server has another build by now.');
  const cache = await caches.open(CACHE);
  await Promise.all(
    files.map(async (file) => {
      const held = await caches.match(keyOf(file));
      if (held || !file.lazy)
        await cache.put(keyOf(file), held ?? (await download(file.path, file.integrity)));
    }),
  );
  await cache.put(PAGE, page);
  await cache.put(FILE_LIST_PATH, list);
}

async function activate(): Promise<void> {
  for (const name of await caches.keys())
    if (name.startsWith(PREFIX) && name !== CACHE) await caches.delete(name);
  await self.clients.claim();
  for (const client of await self.clients.matchAll())
    client.postMessage({ build: version } satisfies FromServiceWorker);
}

async function obtain(file: AppFile): Promise<Response> {
  const cache = await caches.open(CACHE);
  const held = await cache.match(keyOf(file));
  if (held) return held;
  const response = await download(file.path, file.integrity);
  // A copy that does not fit costs only offline use.
  await cache.put(keyOf(file), response.clone()).catch(() => undefined);
  return response;
}

async function respond(request: Request, path: string): Promise<Response> {
  const file = (await files()).find((candidate) => candidate.path === path);
  if (file) return obtain(file);
  const page = request.mode === 'navigate' && (await caches.match(PAGE, { cacheName: CACHE }));
  return page || fetch(request);
}

async function keep(names: string[]): Promise<void> {
  for (const file of await files())
    if (file.lazy && names.some((name) => file.path.includes(name))) await obtain(file);
}

self.addEventListener('install', (event) => event.waitUntil(install()));
self.addEventListener('activate', (event) => event.waitUntil(activate()));

self.addEventListener('message', (event) => {
  const message = event.data as ToServiceWorker;
  event.waitUntil(message.type === 'keep' ? keep(message.names) : self.skipWaiting());
});

self.addEventListener('fetch', (event) => {
  const { origin, pathname } = new URL(event.request.url);
  if (event.request.method === 'GET' && origin === location.origin && !NOT_OURS.test(pathname))
    event.respondWith(respond(event.request, pathname));
});
