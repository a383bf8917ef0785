import { cpSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';

const ASSET_BYTES = 25 * 1024 * 1024;

/** Lays out what Wrangler uploads in `dir`: the Worker's project, with the app as its assets. */
export function stage(cloud: string, app: string, dir: string): void {
  const assets = join(dir, 'public');
  cpSync(app, assets, { recursive: true });
  cpSync(cloud, dir, { recursive: true });
  for (const name of readdirSync(assets, { recursive: true, encoding: 'utf8' })) {
    const path = join(assets, name);
    if (statSync(path).size <= ASSET_BYTES) continue;
    // Cloudflare takes no larger file, so the Worker serves this one from its compressed form.
    writeFileSync(`${path}.gz`, gzipSync(readFileSync(path)));
    rmSync(path);
  }
}
