import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { FILE_LIST_PATH, type AppFile, type FileList } from '../src/lib/shared/file-list';

const LAZY_BYTES = 2_000_000;
/** Chat's models and evaluations, which most people never use. */
const ON_DEMAND = /\/(webllm|decoder)\.worker-|^\/graphs\/smollm|^\/eval\//;
const NOT_CACHED = ['/index.html', '/service-worker.js', '/_app/version.json'];

/** SvelteKit's own list for the service worker leaves out the workers' files, and has no hashes. */
export function listAppFiles(dir: string, build: string): void {
  const files = readdirSync(dir, { recursive: true, encoding: 'utf8' })
    .map((name) => `/${name.replaceAll('\\', '/')}`)
    .filter((path) => !NOT_CACHED.includes(path) && statSync(join(dir, path)).isFile())
    .map((path): AppFile => {
      const bytes = readFileSync(join(dir, path));
      return {
        path,
        integrity: `sha256-${createHash('sha256').update(bytes).digest('base64')}`,
        lazy: ON_DEMAND.test(path) || (/\.(wasm|onnx)$/.test(path) && bytes.length > LAZY_BYTES),
      };
    });
  writeFileSync(join(dir, FILE_LIST_PATH), JSON.stringify({ build, files } satisfies FileList));
}
