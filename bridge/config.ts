import { chmodSync, linkSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { MemoraError, messageOf } from '../src/lib/shared/errors';
import { randomSecret } from '../src/lib/protocol/handshake';
import { defaultFolders } from './default-folders';
import { codeOf, readIfThere } from './files';

export interface Config {
  home: string;
  port: number;
  url: string;
  models: string;
  /** Set when the user named the browser to run headless. */
  browser: string | undefined;
  idleMs: number;
}

const DEFAULT_PORT = 8765;
const DEFAULT_IDLE_SECONDS = 600;

export function readConfig(env: NodeJS.ProcessEnv = process.env): Config {
  const defaults = defaultFolders();
  const port = wholeNumber(env, 'MEMORA_PORT', DEFAULT_PORT, 65_535);
  return {
    home: resolve(env.MEMORA_HOME || defaults.home),
    port,
    url: `http://localhost:${port}`,
    models: resolve(env.MEMORA_MODELS || defaults.models),
    browser: env.MEMORA_BROWSER || undefined,
    idleMs: 1000 * wholeNumber(env, 'MEMORA_IDLE_SECONDS', DEFAULT_IDLE_SECONDS, 2_000_000),
  };
}

function wholeNumber(env: NodeJS.ProcessEnv, name: string, fallback: number, max: number): number {
  const value = env[name] ? Number(env[name]) : fallback;
  if (Number.isInteger(value) && value >= 1 && value <= max) return value;
  throw new MemoraError(
    'invalid_setting',
    `${name} must be a whole number from 1 to ${max}, but is "${env[name]}".`,
  );
}

/** Makes the home if need be, and gives its token. Processes that start together get the same one. */
export function openHome({ home }: Config): string {
  const path = join(home, 'token');
  const draft = `${path}.${process.pid}`;
  try {
    mkdirSync(home, { recursive: true, mode: 0o700 });
    chmodSync(home, 0o700);
    const held = readIfThere(path)?.trim();
    if (held) return held;
    if (held === '') rmSync(path, { force: true });
    writeFileSync(draft, randomSecret(), { mode: 0o600, flush: true });
    try {
      linkSync(draft, path);
    } catch (error) {
      if (codeOf(error) !== 'EEXIST') throw error;
    } finally {
      rmSync(draft);
    }
    return readFileSync(path, 'utf8').trim();
  } catch (error) {
    throw new MemoraError(
      'home_unusable',
      `MEMORA_HOME (${home}) cannot be written: ${messageOf(error)}. Mend that, or set another folder.`,
    );
  }
}
