/** Puts the Worker on the user's Cloudflare account, with Wrangler. It can be run again, to update it. */
import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { invalid, MemoraError } from '../../src/lib/shared/errors';
import type { Target } from '../../src/lib/shared/sync';
import { parseObject, randomSecret } from '../../src/lib/protocol/handshake';
import { openShelf } from '../../src/lib/protocol/sync/enrol';
import { openHome, type Config } from '../config';
import { readIfThere, replaceFile } from '../files';
import { APP_DIR } from '../installation';
import { readSetup } from './files';
import { fetchAsConfigured } from './network';
import { stage } from './stage';
import { tokenFile } from './targets';

/** The last release that runs on Node 20. */
const WRANGLER = 'wrangler@4.86';
const DEFAULT_NAME = 'memora-sync';
const WAKE_MS = 60_000;

/** A new address, and a new secret, take a moment to reach Cloudflare's servers. */
export async function untilLive(target: Target): Promise<Target> {
  const shelf = openShelf(target, { fetch: fetchAsConfigured });
  for (const deadline = Date.now() + WAKE_MS; Date.now() < deadline; await sleep(2_000))
    if (await shelf.vector().catch(() => false)) break;
  return target;
}

export function deploy(config: Config, name = presentName(config)): Target {
  if (!/^[a-z0-9][a-z0-9-]{1,52}[a-z0-9]$/.test(name))
    throw invalid('--name', 'must be 3 to 54 lower-case letters, digits and dashes.');
  const given = process.env.MEMORA_SYNC_TOKEN?.trim();
  if (given && !/^[ -~]{16,}$/.test(given))
    throw invalid('MEMORA_SYNC_TOKEN', 'must be one line of 16 or more ASCII characters.');
  const known = knownToken(config, given);
  const token = known || randomSecret();
  const dir = mkdtempSync(join(tmpdir(), 'memora-deploy-'));
  const report = join(dir, 'report.ndjson');
  const wrangler = (...args: string[]): string => {
    const { status, error, stdout } = spawnSync('npx', ['--yes', WRANGLER, ...args], {
      cwd: dir,
      stdio: ['inherit', args[1] === 'list' ? 'pipe' : 'inherit', 'inherit'],
      encoding: 'utf8',
      shell: process.platform === 'win32',
      env: { ...process.env, WRANGLER_OUTPUT_FILE_PATH: report, WRANGLER_SEND_METRICS: 'false' },
    });
    if (status === 0) return stdout;
    throw new MemoraError(
      'deploy_failed',
      `\`npx ${WRANGLER} ${args.join(' ')}\` failed${error ? `: ${error.message}` : ''}. Mend what it says and run \`memora sync deploy\` again. R2 must be enabled on the account.`,
    );
  };

  try {
    stage(join(APP_DIR, '../../cloud'), APP_DIR, dir);
    const settings = join(dir, 'wrangler.jsonc');
    const named = readFileSync(settings, 'utf8').replaceAll(DEFAULT_NAME, name);
    writeFileSync(settings, named);
    // The first deployment makes the database and the bucket.
    wrangler('deploy');
    // This device's token may be one that was revoked, so only a given one replaces the Worker's.
    const keeps = !given && wrangler('secret', 'list').includes('"SYNC_TOKEN"');
    if (keeps && !known) {
      throw new MemoraError(
        'deploy_failed',
        `The Worker ${name} was updated, but another device has its token. Join with \`memora sync join CODE\`, deploy under another --name, or replace the token by setting MEMORA_SYNC_TOKEN.`,
      );
    }
    if (!keeps) {
      replaceFile(tokenFile(config.home), token);
      replaceFile(join(dir, 'secrets.json'), JSON.stringify({ SYNC_TOKEN: token }));
      wrangler('secret', 'bulk', 'secrets.json');
    }
    // Migrations need the database's id, which Wrangler notes only when it has just made it.
    const databases = JSON.parse(wrangler('d1', 'list', '--json')) as Record<string, string>[];
    const id = JSON.stringify(databases.find((database) => database.name === name)?.uuid ?? '');
    writeFileSync(settings, named.replace('"database_name"', `"database_id": ${id}, $&`));
    wrangler('d1', 'migrations', 'apply', name, '--remote');
    return { kind: 'worker', url: addressIn(readIfThere(report) ?? ''), token };
  } finally {
    rmSync(dir, { recursive: true, force: true });
  }
}

/** Under another name, an update would make a second Worker, and leave the other devices on the first. */
function presentName({ home }: Config): string {
  const url = readSetup(home)?.target.url ?? '';
  return /^https:\/\/([a-z0-9-]+)\.[a-z0-9-]+\.workers\.dev$/.exec(url)?.[1] ?? DEFAULT_NAME;
}

/** An update keeps the token that the other devices have. */
function knownToken(config: Config, given?: string): string | undefined {
  openHome(config);
  const target = readSetup(config.home)?.target;
  return (
    given || (target?.kind === 'worker' && target.token) || readIfThere(tokenFile(config.home))
  );
}

function addressIn(report: string): string {
  const deployed = report
    .split('\n')
    .map(parseObject)
    .find((line) => line?.type === 'deploy');
  const [address] = (deployed?.targets ?? []) as string[];
  if (address) return address.startsWith('http') ? address : `https://${address}`;
  throw new MemoraError(
    'deploy_failed',
    'The Worker is deployed, but Wrangler named no address. Give it one in Cloudflare’s dashboard, and run `memora sync setup --worker URL`.',
  );
}
