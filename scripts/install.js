/**
 * Installs the dependencies unless they match the lock file, then builds. It is plain JavaScript
 * because it runs on a fresh clone, before anything is installed.
 */
import { execSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';

const STAMP = 'node_modules/.memora-lock';

if (process.versions.node.localeCompare('20.19', 'en', { numeric: true }) < 0) {
  console.error(`Memora needs Node 20.19 or later, and this is ${process.versions.node}.`);
  process.exit(1);
}

const lock = createHash('sha256').update(readFileSync('package-lock.json')).digest('hex');
if (!existsSync(STAMP) || readFileSync(STAMP, 'utf8') !== lock) {
  // No dependency needs its install script.
  execSync('npm ci --include=dev --ignore-scripts --no-audit --no-fund --loglevel=error', {
    stdio: 'inherit',
  });
  writeFileSync(STAMP, lock);
}
execSync('npm run --silent build', { stdio: 'inherit' });
