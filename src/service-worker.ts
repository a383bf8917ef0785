/// <reference no-default-lib="true"/>
/// <reference lib="esnext" />
/// <reference lib="webworker" />
/// <reference types="@sveltejs/kit" />

/**
 * Serves one build from one cache. Each file is checked against the hash that the build gave it, so
 * a server that changes builds halfway can fail a request, but never get a file into this one.
 *
 * Changing workers under an open tab can take minutes, and loses requests. So a build does not come
 * into service with its worker, but when the older caches go: every worker serves the oldest.
 */
import { version } from '$service-worker';
import {
  APP_CACHE,
  appCaches,
  FILE_LIST_PATH,
  type AppFile,
  type FileList,
} from './lib/shared/file-list';
import type { FromServiceWorker, ToServiceWorker } from './lib/ui/updates.svelte';

declare const self: ServiceWorkerGlobalScope;

const CACHE = APP_CACHE + version;
const PAGE = '/';
/** The hub's own routes, and the page of its headless browser. */
const NOT_OURS = /^\/(models|alive|engine|ws)(\/|$)/;

interface Build {
  cacheName: string;
  files: AppFile[];
}

let known: Build | undefined;

async function inService(): Promise<Build> {
  const [cacheName = CACHE] = await appCaches();
  if (known?.cacheName === cacheName) return known;
  const list = await caches.match(FILE_LIST_PATH, { cacheName });
  if (!list) return { cacheName, files: [] };
  return (known = { cacheName, files: ((await list.json()) as FileList).files });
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
  // The browser's own copy would outlast the build.
  headers.set('cache-control', 'no-store');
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

async function enterService(): Promise<void> {
  for (const name of (await appCaches()).reverse()) if (name !== CACHE) await caches.delete(name);
  for (const client of await self.clients.matchAll({ includeUncontrolled: true }))
    client.postMessage({ build: version } satisfies FromServiceWorker);
}

async function obtain({ cacheName }: Build, file: AppFile): Promise<Response> {
  const cache = await caches.open(cacheName);
  const held = await cache.match(keyOf(file));
  if (held) return held;
  const response = await download(file.path, file.integrity);
  // A copy that does not fit costs only offline use.
  await cache.put(keyOf(file), response.clone()).catch(() => undefined);
  return response;
}

async function respond(request: Request, path: string): Promise<Response> {
  const build = await inService();
  const file = build.files.find((candidate) => candidate.path === path);
  if (file) return obtain(build, file);
  const { cacheName } = build;
  const page = request.mode === 'navigate' && (await caches.match(PAGE, { cacheName }));
  return page || fetch(request);
}

async function keep(names: string[]): Promise<void> {
  const build = await inService();
  for (const file of build.files)
    if (file.lazy && names.some((name) => file.path.includes(name))) await obtain(build, file);
}

self.addEventListener('install', (event) => event.waitUntil(install()));
self.addEventListener('activate', (event) =>
  event.waitUntil(self.clients.claim().then(enterService)),
);

self.addEventListener('message', (event) => {
  const message = event.data as ToServiceWorker;
  if (message.type === 'keep') event.waitUntil(keep(message.names));
  else if (message.type === 'serve') event.waitUntil(enterService());
  // A page of the first release asks. Its worker can serve no other build.
  else event.waitUntil(self.skipWaiting());
});

self.addEventListener('fetch', (event) => {
  const { origin, pathname } = new URL(event.request.url);
  if (event.request.method === 'GET' && origin === location.origin && !NOT_OURS.test(pathname))
    event.respondWith(respond(event.request, pathname));
});
