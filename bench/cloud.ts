/** The Worker on real workerd, with D1 and R2, on loopback. For tests and benchmarks. */
import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { build } from 'esbuild';
import { parse } from 'jsonc-parser';
import { Miniflare } from 'miniflare';
import { stage } from '../bridge/sync/stage';
import { randomSecret } from '../src/lib/protocol/handshake';

export interface CloudOptions {
  /** A built app to serve. */
  app?: string;
  /** Stands in for the Worker's entry, to count what it does. */
  entry?: string;
}

export class Cloud {
  private constructor(
    readonly miniflare: Miniflare,
    readonly url: string,
    readonly token: string,
    private readonly dir: string,
  ) {}

  static async start({ app, entry }: CloudOptions = {}): Promise<Cloud> {
    const config = parse(readFileSync('cloud/wrangler.jsonc', 'utf8')) as Record<string, string>;
    const dir = mkdtempSync(join(tmpdir(), 'memora-cloud-'));
    if (app) stage('cloud', app, dir);
    const { outputFiles } = await build({
      entryPoints: [entry ?? join('cloud', config.main!)],
      bundle: true,
      format: 'esm',
      write: false,
    });
    const token = randomSecret();
    const miniflare = new Miniflare({
      modules: true,
      script: outputFiles[0]!.text,
      compatibilityDate: config.compatibility_date,
      cf: false,
      host: '127.0.0.1',
      d1Databases: ['DB'],
      r2Buckets: ['FILES'],
      bindings: { SYNC_TOKEN: token },
      ...(app && {
        assets: {
          directory: join(dir, 'public'),
          binding: 'ASSETS',
          routerConfig: { has_user_worker: true },
        },
      }),
    });
    const { origin } = await miniflare.ready;
    const db = await miniflare.getD1Database('DB');
    for (const file of readdirSync('cloud/migrations').sort()) {
      const script = readFileSync(join('cloud/migrations', file), 'utf8');
      await db.exec(script.replace(/--.*/g, '').replace(/\s+/g, ' '));
    }
    return new Cloud(miniflare, origin, token, dir);
  }

  async stop(): Promise<void> {
    await this.miniflare.dispose();
    rmSync(this.dir, { recursive: true, force: true });
  }
}
