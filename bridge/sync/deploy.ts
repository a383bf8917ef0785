/** Puts the Worker on the user's Cloudflare account, with Wrangler. It can be run again, to update it. */
import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { invalid, MemoraError } from '../../src/lib/core/errors';
import type { Target } from '../../src/lib/core/sync/control';
import { parseObject, randomSecret } from '../../src/lib/protocol/handshake';
import { openHome, type Config } from '../config';
import { readIfThere, replaceFile } from '../files';
import { APP_DIR } from '../installation';
import { readSetup } from './files';
import { stage } from './stage';
import { tokenFile } from './targets';

/** The last release that runs on Node 20. */
const WRANGLER = 'wrangler@4.86';
const DEFAULT_NAME = 'memora-sync';

export function deploy(config: Config, name = DEFAULT_NAME): Target {
  if (!/^[a-z0-9][a-z0-9-]{1,52}[a-z0-9]$/.test(name))
    throw invalid('--name', 'must be 3 to 54 lower-case letters, digits and dashes.');
  const token = chooseToken(config);
  const dir = mkdtempSync(join(tmpdir(), 'memora-deploy-'));
  const report = join(dir, 'report.ndjson');
  const wrangler = (...args: string[]): void => {
    const { status, error } = spawnSync('npx', ['--yes', WRANGLER, ...args], {
      cwd: dir,
      stdio: 'inherit',
      shell: process.platform === 'win32',
      env: { ...process.env, WRANGLER_OUTPUT_FILE_PATH: report, WRANGLER_SEND_METRICS: 'false' },
    });
    if (status === 0) return;
    throw new MemoraError(
      'deploy_failed',
      `\`npx ${WRANGLER} ${args.join(' ')}\` failed${error ? `: ${error.message}` : ''}. Mend what it says and run \`memora sync deploy\` again. R2 must be enabled on the account.`,
    );
  };

  try {
    stage(join(APP_DIR, '../../cloud'), APP_DIR, dir);
    const settings = join(dir, 'wrangler.jsonc');
    writeFileSync(settings, readFileSync(settings, 'utf8').replaceAll(DEFAULT_NAME, name));
    writeFileSync(join(dir, 'secrets.json'), JSON.stringify({ SYNC_TOKEN: token }), {
      mode: 0o600,
    });
    // The first deployment makes the database and the bucket.
    wrangler('deploy', '--secrets-file', 'secrets.json');
    wrangler('d1', 'migrations', 'apply', name, '--remote');
    return { kind: 'worker', url: addressIn(readIfThere(report) ?? ''), token };
  } finally {
    rmSync(dir, { recursive: true, force: true });
  }
}

/** An update keeps the token that the other devices have. */
function chooseToken(config: Config): string {
  openHome(config);
  const target = readSetup(config.home)?.target;
  const token =
    process.env.MEMORA_SYNC_TOKEN ||
    (target?.kind === 'worker' && target.token) ||
    readIfThere(tokenFile(config.home)) ||
    randomSecret();
  replaceFile(tokenFile(config.home), token);
  return token;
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
