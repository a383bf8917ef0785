/** Which project a folder leads to, with real git repositories. */
import { cpSync, renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { checkoutAt, followProject, GIT_MS, projectOf } from '../../../bridge/project';
import { createWorld } from '../../support/checkouts';
import { git, makeFolder } from '../../support/git';
import { archiveOf, transactionCount } from '../../support/transfer';

const ACME = 'git@example.com:acme/shop.git';
const SUFFIXED = /^(api|shop)-[0-9a-f]{6}$/;

let w: ReturnType<typeof createWorld>;
let d: ReturnType<typeof w.device>;
beforeEach(() => {
  w = createWorld();
  d = w.device();
});
afterEach(() => {
  vi.unstubAllEnvs();
  vi.useRealTimers();
});

const copy = (from: string, to: string) => (cpSync(from, w.at(to), { recursive: true }), w.at(to));
const rename = (from: string, to: string) => (renameSync(from, w.at(to)), w.at(to));
const setRemote = (cwd: string, url: string) => git(cwd, 'remote', 'set-url', 'origin', url);
const names = async (device = d) => (await device.projects()).projects.map(({ name }) => name);

describe('a project follows', () => {
  test('a new owner and a new name in the remote, also to clones of either address', async () => {
    const shop = w.repository('work', ACME);
    expect(await d.save(shop, 'One')).toBe('shop');
    setRemote(shop, 'https://example.com/newco/store');
    expect(await d.texts(shop)).toEqual(['One']);
    expect(await d.save(w.repository('a', 'ssh://git@example.com:22/NewCo/store'), 'Two')).toBe(
      'shop',
    );
    expect(await d.texts(w.repository('b', ACME))).toEqual(['One', 'Two']);
  });

  test('a folder that becomes a repository, gets its first remote, and loses it', async () => {
    const folder = w.folder('draft');
    await d.save(folder, 'One');
    w.repository('draft');
    await d.save(folder, 'Two');
    git(folder, 'remote', 'add', 'origin', ACME);
    await d.save(folder, 'Three');
    git(folder, 'remote', 'remove', 'origin');
    expect(await d.texts(folder)).toEqual(['One', 'Three', 'Two']);
    expect(await names()).toEqual(['draft']);
  });

  test.each(['folder', 'repository'] as const)(
    'a renamed %s, and not its old path',
    async (kind) => {
      await d.save(w[kind]('api'), 'One');
      expect(await d.texts(rename(w.at('api'), 'backend'))).toEqual(['One']);
      expect(await d.save(w[kind]('api'), 'Two')).toMatch(SUFFIXED);
      expect(await d.texts(w.at('backend'))).toEqual(['One']);
    },
  );

  test('a folder whose name and remote change at once', async () => {
    await d.save(w.repository('shop', ACME), 'One');
    setRemote(rename(w.at('shop'), 'store'), 'git@example.com:newco/store.git');
    expect(await d.texts(w.at('store'))).toEqual(['One']);
  });

  test('into worktrees, subfolders, links and local clones', async () => {
    const main = w.repository('My Shop.v2');
    git(main, 'worktree', 'add', w.at('elsewhere'));
    git(main, 'clone', main, w.at('clone'));
    symlinkSync(main, w.at('link'));
    expect(await d.save(w.at('elsewhere'), 'One')).toBe('my-shop-v2');
    for (const cwd of [main, w.folder('My Shop.v2/src'), w.at('link'), w.at('clone')])
      expect(await d.texts(cwd), cwd).toEqual(['One']);
  });

  test.each(['folder', 'repository'] as const)(
    'a %s that is restored from a backup',
    async (kind) => {
      await d.save(w[kind]('api'), 'One');
      copy(w.at('api'), 'backup');
      rmSync(w.at('api'), { recursive: true });
      expect(await d.texts(copy(w.at('backup'), 'api'))).toEqual(['One']);
    },
  );

  test('a remote that is added while the server runs', () => {
    vi.useFakeTimers({ toFake: ['Date'] });
    vi.stubEnv('MEMORA_PROJECT', '');
    vi.stubEnv('MEMORA_PROJECT_DIR', w.repository('shop'));
    const project = followProject(d.home);
    git(w.at('shop'), 'remote', 'add', 'origin', ACME);
    vi.advanceTimersByTime(11_000);
    expect(project()).toMatchObject({ remote: 'example.com/acme/shop' });
    rename(w.at('shop'), 'gone');
    vi.advanceTimersByTime(11_000);
    expect(project()).toMatchObject({ remote: 'example.com/acme/shop' });
  });
});

describe('projects stay apart', () => {
  test.each(['folder', 'repository'] as const)('for each %s of one name', async (kind) => {
    const [client, hobby] = [w[kind]('client/api'), w[kind]('hobby/api')];
    d.models.rule('port 80', 'port 90', 'update');
    await d.from(client, 'absorb', { facts: ['The API listens on port 80.'] });
    expect(await d.texts(hobby)).toEqual([]);
    await d.from(hobby, 'absorb', { facts: ['The API now listens on port 90.'] });
    expect(await d.texts(client)).toEqual(['The API listens on port 80.']);
    expect(await d.texts(hobby)).toEqual(['The API now listens on port 90.']);
    expect(await names()).toEqual(['api', expect.stringMatching(SUFFIXED)]);
  });

  test('for forks and copies of a template, which share a first commit', async () => {
    const [upstream, template] = [w.repository('shop', ACME), w.repository('api')];
    await d.save(upstream, 'Upstream');
    await d.save(template, 'Template');
    const fork = copy(upstream, 'mine/shop');
    git(fork, 'remote', 'rename', 'origin', 'upstream');
    git(fork, 'remote', 'add', 'origin', 'git@example.com:me/shop.git');
    const copies = [fork, copy(template, 'client/api'), copy(template, 'blog')];
    for (const cwd of copies) await d.save(cwd, cwd);
    for (const cwd of copies) expect(await d.texts(cwd)).toEqual([cwd]);
  });

  test('when another repository is put into the same folder', async () => {
    const workspace = w.repository('workspace', ACME);
    await d.save(workspace, 'One');
    rmSync(join(workspace, '.git'), { recursive: true });
    expect(await d.save(w.repository('workspace', 'git@example.com:b/blog'), 'Two')).toBe('blog');
  });

  test('for remotes with the same relative path', async () => {
    await d.save(w.repository('a/api', '../origin.git'), 'One');
    expect(await d.texts(w.repository('b/api', '../origin.git'))).toEqual([]);
  });

  test('from "global", and in other scripts', async () => {
    expect(await d.save(w.folder('Größe'), 'One')).toBe('grosse');
    expect(await d.save(w.folder('global'), 'Two')).toBe('global-project');
    expect(await d.save(w.folder('项目'), 'Three')).not.toBe(
      await d.save(w.folder('商店'), 'Four'),
    );
  });
});

describe('two devices that were apart', () => {
  test('have one project for one remote, under the name that either gave it', async () => {
    const other = w.device();
    const [here, there] = [
      w.repository('a', ACME),
      w.repository('b', 'https://example.com/acme/shop'),
    ];
    await d.save(here, 'One');
    await d.projects('rename', { from: 'shop', to: 'store' });
    other.clock.now += 60_000;
    await other.save(there, 'Two');
    await w.sync();
    expect(await d.texts(here)).toEqual(['One', 'Two']);
    expect(await other.texts(there)).toEqual(['One', 'Two']);
    expect([await names(d), await names(other)]).toEqual([['store'], ['store']]);
  });

  test('join the projects that they made before and after its first remote, once', async () => {
    const other = w.device();
    const [here, there] = [w.repository('draft'), w.repository('b', ACME)];
    await d.save(here, 'One');
    git(here, 'remote', 'add', 'origin', ACME);
    await d.texts(here);
    other.clock.now += 60_000;
    await other.save(there, 'Two');
    await w.sync();
    expect(await d.texts(here)).toEqual(['One', 'Two']);
    expect(await other.texts(there)).toEqual(['One', 'Two']);
    await w.sync();
    expect((await other.projects()).projects).toMatchObject([{ name: 'draft', merged: ['shop'] }]);

    await d.projects('split', { name: 'shop' });
    await w.sync();
    expect([await d.texts(here), await other.texts(there)]).toEqual([['One'], ['Two']]);
  });

  test('keep two projects that both were called api apart', async () => {
    const other = w.device();
    const [client, hobby] = [w.folder('client/api'), w.folder('hobby/api')];
    other.clock.now += 60_000;
    expect([await d.save(client, 'One'), await other.save(hobby, 'Two')]).toEqual(['api', 'api']);
    await w.sync();
    expect([await d.texts(client), await other.texts(hobby)]).toEqual([['One'], ['Two']]);
    expect(await names(d)).toEqual(['api', expect.stringMatching(SUFFIXED)]);
    expect(await other.projects()).toEqual(await d.projects());
  });

  test.each([true, false])(
    'share a repository without a remote (synced first: %s)',
    async (first) => {
      const other = w.device();
      const here = w.repository('laptop/notes');
      const there = copy(here, 'desktop/notes');
      await d.save(here, 'One');
      if (first) await w.sync();
      await other.save(there, 'Two');
      await w.sync();
      expect(await other.texts(there)).toEqual(['One', 'Two']);
      expect(await other.texts(copy(here, 'desktop/from-template'))).toEqual([]);
    },
  );
});

describe('a store of the first release', () => {
  const hold = (name: string, remote: string) =>
    writeFileSync(join(makeFolder(join(d.home, 'projects')), name), remote);
  /** File times are coarser than the clock. */
  const later = () => sleep(30);

  test('keeps its names, and is followed from the first read on', async () => {
    const [first, second] = [w.repository('a', ACME), w.repository('b', 'git@example.com:b/shop')];
    hold('shop', 'example.com/acme/shop');
    d.saveByName('shop', 'One');
    d.saveByName(checkoutAt(d.home, second).id, 'Two');
    await later();
    expect(await d.texts(w.folder('new/shop'))).toEqual([]);
    expect([await d.texts(second), await d.texts(first)]).toEqual([['Two'], ['One']]);
    setRemote(first, 'git@example.com:newco/shop');
    expect(await d.save(first, 'Three')).toBe('shop');
  });

  test('shows a name to every folder that had it, and to no later one', async () => {
    const [client, hobby] = [w.folder('client/api'), w.repository('hobby/api')];
    d.saveByName('api', 'One');
    await later();
    expect([await d.texts(hobby), await d.texts(client)]).toEqual([['One'], ['One']]);
    expect(await d.texts(w.folder('new/api'))).toEqual([]);
  });

  test('is found on a device that upgrades after the other has named the project', async () => {
    const here = w.repository('draft');
    await d.save(here, 'One');
    git(here, 'remote', 'add', 'origin', ACME);
    await d.texts(here);
    d = w.device();
    hold('shop', 'example.com/acme/shop');
    d.saveByName('shop', 'Two');
    await w.sync();
    expect(await d.texts(w.repository('b', ACME))).toEqual(['One', 'Two']);
  });
});

test('a project that was only named goes to the first folder of that name', async () => {
  const [client, hobby] = [w.folder('client/api'), w.folder('hobby/api')];
  await d.add('One', { project: 'api' });
  expect([await d.texts(client), await d.texts(hobby)]).toEqual([['One'], []]);
});

test('a read founds no project, and a known checkout costs no write', async () => {
  const shop = w.repository('shop', ACME);
  await d.texts(shop);
  await d.from(shop, 'absorb', { facts: ['Only a trial'], dry_run: true });
  expect(transactionCount(d)).toBe(0);
  await d.save(shop, 'One');
  await d.texts(shop);
  await d.save(shop, 'Two');
  expect(transactionCount(d)).toBe(3);
});

test.each([
  ['https://me:hunter2x@example.com/acme/shop.git', 'example.com/acme/shop'],
  ['https://hunter2x@example.com:8443/acme/shop', 'example.com/acme/shop'],
  ['https://me:hun@ter2x@example.com/acme/shop', 'example.com/acme/shop'],
  ['https://example.com/acme/shop.git?access=hunter2x', 'example.com/acme/shop'],
  ['hunter2x@example.com:acme/shop.git', 'example.com/acme/shop'],
  ['https://me:hun/ter2x@example.com/acme/shop', /^hidden-/],
  ['https://example.com/acme/shop?by=me@example.com&key=hunter2x', /^hidden-/],
  ['https://example.com/acme/shop#hunter2x', /^hidden-/],
  ['helper::https://me:hunter2x@example.com/acme/shop', /^hidden-/],
  ['ext::tunnel --key hunter2x example.com/shop', /^hidden-/],
])('no credential of %s reaches the log', async (url, remote) => {
  expect(await d.save(w.repository('work', url), 'One')).toBe('shop');
  expect((await d.projects()).projects[0].remotes).toEqual([expect.stringMatching(remote)]);
  expect(await archiveOf(d)).not.toMatch(/ter2x/);
});

describe('the folder', () => {
  test('is the one in which the client was started, also for an event from a submodule', () => {
    const parent = w.repository('shop', ACME);
    git(parent, 'submodule', 'add', w.repository('theme'), 'vendor/theme');
    const [env, inside] = [{ CLAUDE_PROJECT_DIR: parent }, join(parent, 'vendor/theme')];
    expect(projectOf(d.home, env, inside)).toEqual(projectOf(d.home, {}, parent));
    expect(projectOf(d.home, {}, inside)).toMatchObject({ name: 'theme' });
  });

  test('gives way to MEMORA_PROJECT', () => {
    expect(projectOf(d.home, { MEMORA_PROJECT: 'Mine' })).toBe('mine');
    expect(() => projectOf(d.home, { MEMORA_PROJECT: 'a/b' })).toThrow('MEMORA_PROJECT must be');
  });

  test.skipIf(process.platform === 'win32')('is not guessed when git hangs', () => {
    const bin = w.folder('bin');
    writeFileSync(join(bin, 'git'), '#!/bin/sh\nexec sleep 30\n', { mode: 0o755 });
    vi.stubEnv('PATH', `${bin}:${process.env.PATH}`);
    expect(() => projectOf(d.home, {}, bin, GIT_MS.hook)).toThrow(/git did not answer/);
  });
});
