import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Home } from '../../bench/home';
import { expect, test } from '../support/fixtures';
import { expectRecall, MOVED, REDIS } from '../support/story';

// The variables of `npm test` would point the inner npm at this checkout.
const env = Object.fromEntries(
  Object.entries(process.env).filter(
    ([name]) => !/^npm_(package|lifecycle|config_(local_)?prefix)/.test(name),
  ),
);
const run = (cwd: string, command: string, ...args: string[]) =>
  execFileSync(command, args, { cwd, env, encoding: 'utf8', stdio: 'pipe' });

async function runStoryFrom(home: Home, source: string) {
  const prefix = join(home.root, 'installed');
  mkdirSync(prefix);
  run(prefix, 'npm', 'install', '--prefix', prefix, '--prefer-offline', source);
  home.entry = realpathSync(join(prefix, 'node_modules/.bin/memora'));
  expect(run(prefix, home.entry, '--help')).toContain('Usage: memora');

  const agent = await home.agent();
  await agent.settle();
  for (const fact of [REDIS, MOVED]) await agent.call('memory_absorb', { facts: [fact] });
  await home.stop();
  await expectRecall(await home.agent());
}

test.skip(process.platform === 'win32', 'npm is not a program there');
// Each builds the whole product, which takes many minutes on a busy machine.
test.describe.configure({ timeout: 900_000 });

test('installed from a packed file, it runs the story', async ({ home }) => {
  const name = run('.', 'npm', 'pack', '--silent', '--pack-destination', home.root).trim();
  await runStoryFrom(home, join(home.root, name));
});

test('installed from a git URL, it runs the story', { tag: '@long' }, async ({ home }) => {
  test.skip(!existsSync('.git'), 'needs a git checkout');
  // A repository of the working tree, so that the test covers what is not yet committed.
  const repository = join(home.root, 'repository');
  const files = run('.', 'git', 'ls-files', '--cached', '--others', '--exclude-standard', '-z')
    .split('\0')
    .filter(existsSync);
  for (const file of files) cpSync(file, join(repository, file));
  run(repository, 'git', 'init');
  run(repository, 'git', 'add', '.');
  run(
    repository,
    'git',
    '-c',
    'user.name=Test',
    '-c',
    'user.email=test@example.com',
    'commit',
    '-m',
    'Snapshot',
  );
  await runStoryFrom(home, `git+${pathToFileURL(repository)}`);
});
