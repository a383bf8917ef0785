/** The two builds as users run them: the command, the hub, a real browser and the real Worker. */
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { Cloud } from '../../bench/cloud';
import { Home } from '../../bench/home';
import { unnumbered } from '../format-1/device';
import { FIXTURES, textOf } from '../format-1/open';
import { RELEASE } from '../format-1/release';
import { git, makeFolder, makeRepository } from '../support/git';

async function run(home: Home, args: string[], env = {}) {
  const { code, stdout, stderr } = await home.run(args, env);
  expect(code, stdout + stderr).toBe(0);
  return stdout.trim();
}

const call = async (home: Home, tool: string, args: object) =>
  JSON.parse(await run(home, ['call', tool, JSON.stringify(args)]));
const contents = async (home: Home) => unnumbered(await run(home, ['export']));

test('a home on the release syncs with one on this build, and is then upgraded', async () => {
  const [old, fresh, cloud] = [await Home.create(), await Home.create(), await Cloud.start()];
  onTestFinished(async () => {
    await old.remove();
    await fresh.remove();
    await cloud.stop();
  });
  old.entry = join(RELEASE, 'dist/bridge/memora.js');
  await run(old, ['import', join(FIXTURES, 'memora-export.json')]);
  await run(old, ['sync', 'setup', '--worker', cloud.url], { MEMORA_SYNC_TOKEN: cloud.token });
  await run(fresh, ['sync', 'join', await run(old, ['sync', 'invite'])]);
  const sync = async () => {
    for (const home of [old, fresh, old, fresh, old]) await run(home, ['sync']);
  };

  const from_id = (await call(fresh, 'create', { content: 'Mail goes through Postmark' })).memory
    .id;
  const to_id = (await call(fresh, 'create', { content: 'Mail goes through Sendmail' })).memory.id;
  await call(fresh, 'link', { from_id, to_id, edge_type: 'supersedes' });
  await call(old, 'create', { content: 'Mira drinks green tea' });
  // The imported fact that waited for the judge must not be judged between two exports.
  for (const home of [old, fresh]) await (await home.agent()).settle();
  await sync();
  const agreed = await contents(fresh);
  expect(agreed.log).toEqual(expect.arrayContaining(unnumbered(textOf('memora-export.json')).log));
  expect(JSON.stringify(agreed)).toMatch(/green tea/);
  expect(agreed).toMatchObject(await contents(old));

  // Without the journal and the cloud, all must come from the database in the release's browser profile.
  await run(old, ['sync', 'off']);
  await old.stop();
  rmSync(join(old.dir, 'journal'), { recursive: true });
  old.entry = fresh.entry;
  expect(await contents(old)).toEqual(agreed);
  await run(old, ['doctor']);
});

test('every checkout finds after the upgrade what the release stored from it', async () => {
  const home = await Home.create({ MEMORA_PROJECT: undefined });
  onTestFinished(() => home.remove());
  const current = home.entry;
  const at = (path: string) => join(home.root, path);
  const checkouts = {
    shop: makeRepository(at('a'), 'git@example.com:acme/shop.git'),
    fork: makeRepository(at('b'), 'https://me:secret@example.com/me/shop'),
    local: makeRepository(at('Größe')),
    plain: makeFolder(at('notes')),
  };
  const from = async (cwd: string, tool: string, args: object) =>
    JSON.parse(await run(home, ['call', tool, JSON.stringify(args)], { MEMORA_PROJECT_DIR: cwd }));

  home.entry = join(RELEASE, 'dist/bridge/memora.js');
  const projects = new Map<string, string>();
  for (const [content, cwd] of Object.entries(checkouts))
    projects.set(content, (await from(cwd, 'create', { content })).memory.project);
  await home.stop();

  home.entry = current;
  for (const [content, cwd] of Object.entries(checkouts).reverse()) {
    const { memories } = await from(cwd, 'list', { content_mode: 'full' });
    expect(memories).toMatchObject([{ content, project: projects.get(content) }]);
  }
  git(checkouts.shop, 'remote', 'set-url', 'origin', 'git@example.com:newco/store');
  expect((await from(checkouts.shop, 'list', {})).count).toBe(1);
  expect((await from(makeFolder(at('other/notes')), 'list', {})).count).toBe(0);
});
