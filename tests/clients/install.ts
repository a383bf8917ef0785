import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import envPaths from 'env-paths';

const VERSIONS = { '@anthropic-ai/claude-code': '2.1.358', '@openai/codex': '0.177.3' };

/** A folder of the suite's own. A `claude` or `codex` on this machine's PATH is never used. */
export const CLIENTS_DIR =
  process.env.MEMORA_CLIENTS_DIR || join(envPaths('memora-pwa', { suffix: '' }).cache, 'clients');

export default function install() {
  const missing = Object.entries(VERSIONS).filter(([name, version]) => {
    const manifest = join(CLIENTS_DIR, 'node_modules', name, 'package.json');
    return !existsSync(manifest) || JSON.parse(readFileSync(manifest, 'utf8')).version !== version;
  });
  if (missing.length === 0) return;
  console.log(`Installing the clients in ${CLIENTS_DIR}`);
  mkdirSync(CLIENTS_DIR, { recursive: true });
  const specs = missing.map(([name, version]) => `${name}@${version}`);
  execFileSync('npm', ['install', '--prefix', CLIENTS_DIR, '--save-exact', ...specs], {
    cwd: CLIENTS_DIR,
    stdio: 'inherit',
  });
}
