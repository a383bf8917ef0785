/** The page's side of the service worker. */
import type { ModelStatus } from '../model/ports';
import { specOf } from '../shared/catalog';
import { APP_CACHE, appCaches, FILE_LIST_PATH } from '../shared/file-list';

export type ToServiceWorker = { type: 'serve' | 'activate' } | { type: 'keep'; names: string[] };
export type FromServiceWorker = { build: string };

const RELOADED_KEY = 'reloaded-from';

/** The worker of another build that is downloaded whole. That of this build may well wait too. */
async function nextWorker(registration?: ServiceWorkerRegistration): Promise<ServiceWorker | null> {
  if (!registration?.active) return null;
  for (const cacheName of await appCaches()) {
    const isOther = cacheName !== APP_CACHE + __BUILD_ID__;
    if (isOther && (await caches.match(FILE_LIST_PATH, { cacheName }))) return registration.waiting;
  }
  return null;
}

class Updates {
  /** Another build has been downloaded, and waits for the word. */
  waiting = $state(false);
  /** Whether the app's files are cached. */
  offline = $state(false);
  /** A reload into the hub's build is under way. */
  updating = $state(false);

  #registration: Promise<ServiceWorkerRegistration | undefined> | undefined;

  register(): Promise<ServiceWorkerRegistration | undefined> {
    return (this.#registration ??= this.#register().catch(() => undefined));
  }

  /** Goes to the build that the server has. It tries once, so that a mismatch cannot loop. */
  async followServer(): Promise<void> {
    if (sessionStorage.getItem(RELOADED_KEY) === __BUILD_ID__) return;
    sessionStorage.setItem(RELOADED_KEY, __BUILD_ID__);
    this.updating = true;
    const registration = await this.register();
    await registration?.update().catch(() => undefined);
    const installing = registration?.installing;
    if (installing?.state === 'installing')
      await new Promise((done) => installing.addEventListener('statechange', done));
    await this.apply();
  }

  /** The builds agree, so the next mismatch is a new one. */
  agreed(): void {
    sessionStorage.removeItem(RELOADED_KEY);
  }

  async apply(): Promise<void> {
    const next = await nextWorker(await this.register());
    if (next) next.postMessage({ type: 'serve' } satisfies ToServiceWorker);
    else location.reload();
  }

  /** On a first visit the models load before the worker can see it, so it is told what they used. */
  async keepFilesOf(models: ModelStatus[]): Promise<void> {
    const names = models.flatMap(({ id, device }) => {
      if (!device) return [];
      const runtime = device === 'webgpu' ? 'simd-threaded.asyncify-' : 'simd-threaded-';
      return [runtime, specOf(id)?.graph ?? []].flat();
    });
    if (names.length === 0 || !(await this.register())) return;
    const { active } = await navigator.serviceWorker.ready;
    active?.postMessage({ type: 'keep', names } satisfies ToServiceWorker);
  }

  async #register(): Promise<ServiceWorkerRegistration> {
    const { serviceWorker } = navigator;
    // Every tab leaves a build when its files go, so that none loads a part of another.
    serviceWorker.onmessage = ({ data }: MessageEvent<FromServiceWorker>) => {
      if (data.build === __BUILD_ID__) return;
      serviceWorker.onmessage = null;
      location.reload();
    };
    const registration = await serviceWorker.register('/service-worker.js');
    const look = (): void => {
      registration.installing?.addEventListener('statechange', look);
      void nextWorker(registration).then((next) => (this.waiting = Boolean(next)));
    };
    registration.addEventListener('updatefound', look);
    look();
    void serviceWorker.ready.then(() => (this.offline = true));
    return registration;
  }
}

export const updates = new Updates();
