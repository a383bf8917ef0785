/** The files of a build, as the build lists them for the service worker. */
export const FILE_LIST_PATH = '/_app/files.json';

export interface AppFile {
  path: string;
  /** Its hash, in the form of Subresource Integrity. */
  integrity: string;
  /** Too big to fetch before it is needed. */
  lazy: boolean;
}

export interface FileList {
  build: string;
  files: AppFile[];
}

/** With a build's id after it, the name of that build's cache. */
export const APP_CACHE = 'memora-app-';

/** The oldest comes first, and is the one in service. */
export async function appCaches(): Promise<string[]> {
  return (await caches.keys()).filter((name) => name.startsWith(APP_CACHE));
}
