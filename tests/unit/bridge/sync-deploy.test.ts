/** What deploying asks of Wrangler, which is replaced by a stand-in. */
import { spawnSync } from 'node:child_process';
import { cpSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { readConfig, type Config } from '../../../bridge/config';
import { deploy } from '../../../bridge/sync/deploy';
import { writeSetup } from '../../../bridge/sync/files';
import { newSecret } from '../../../src/lib/protocol/sync/secret';

vi.mock('node:child_process', () => ({ spawnSync: vi.fn() }));
vi.mock('../../../bridge/sync/stage', () => ({
  stage: (_cloud, _app, dir) => cpSync('cloud', dir, { recursive: true }),
}));

const url = 'https://notes.someone.workers.dev';
const target = { kind: 'worker', url, token: 'the token that this device has' } as const;
let config: Config;
let calls: string[];
let secrets: { name: string }[];

beforeEach(() => {
  config = readConfig({ MEMORA_HOME: mkdtempSync(join(tmpdir(), 'memora-')) });
  writeSetup(config.home, { v: 1, target, secret: newSecret() });
  calls = [];
  secrets = [{ name: 'SYNC_TOKEN' }];
  vi.stubEnv('MEMORA_SYNC_TOKEN', '');
  vi.mocked(spawnSync).mockImplementation(((_, [, , ...args], { env }) => {
    calls.push(args.join(' '));
    writeFileSync(
      env.WRANGLER_OUTPUT_FILE_PATH,
      JSON.stringify({ type: 'deploy', targets: [url] }),
    );
    return { status: 0, stdout: JSON.stringify(args[0] === 'secret' ? secrets : []) };
  }) as any);
});

afterEach(() => {
  vi.unstubAllEnvs();
  rmSync(config.home, { recursive: true });
});

test('an update goes to the Worker that this device syncs with', () => {
  expect(deploy(config)).toEqual(target);
  expect(calls).toContain('d1 migrations apply notes --remote');
});

test('an update does not bring back a token that another device has replaced', () => {
  deploy(config);
  expect(calls).not.toContain('secret bulk secrets.json');
});

test('a token is set on a Worker that has none, or when one is given', () => {
  secrets = [];
  deploy(config);
  expect(calls.splice(0)).toContain('secret bulk secrets.json');

  secrets = [{ name: 'SYNC_TOKEN' }];
  vi.stubEnv('MEMORA_SYNC_TOKEN', 'a-new-token-of-some-length\n');
  expect(deploy(config)).toEqual({ ...target, token: 'a-new-token-of-some-length' });
  expect(calls).toContain('secret bulk secrets.json');
});

test.each(['short', 'ein Schlüssel für alle Geräte'])(
  'the token "%s", which would shut every device out, is refused first',
  (token) => {
    vi.stubEnv('MEMORA_SYNC_TOKEN', token);
    expect(() => deploy(config)).toThrow(/^MEMORA_SYNC_TOKEN: /);
    expect(calls).toEqual([]);
  },
);
