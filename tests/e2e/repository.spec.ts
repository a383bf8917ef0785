import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { contextOf, runHook, runWith } from '../../bench/hooks/run';
import { expectAccessible, openView } from '../support/app';
import { expect, test } from '../support/fixtures';
import { git, makeRepository } from '../support/git';

test('agents, hooks and commands see what has become of the code that notes name', async ({
  home,
  openTab,
}) => {
  delete home.env.MEMORA_PROJECT;
  const cwd = makeRepository(join(home.root, 'shop'));
  const write = (path: string, text: string) => writeFileSync(join(cwd, path), text);
  const memora = (...args: string[]) =>
    runWith([process.execPath, home.entry, ...args], { env: home.env, cwd });
  write('limits.py', 'MAX_RETRIES = 3\n');
  write('deploy.sh', 'rsync -a site/ web:/srv\n');
  write('AGENTS.md', '# Shop\n\n- Release with ./deploy.sh\n');
  // So many that the agent's server leaves the search for a symbol until after its answer.
  for (let n = 0; n < 2_001; n++) write(`${n}.txt`, '');
  git(cwd, 'add', '.');
  git(cwd, 'commit', '-m', 'Start');

  const writer = await home.agent({}, cwd);
  await writer.call('memory_absorb', { facts: ['We decided that MAX_RETRIES stays at three.'] });
  await memora('add', 'Releases go out with deploy.sh');
  await expect.poll(async () => (await memora('export')).stdout).toContain('limits.py');
  write('limits.py', 'MAX_RETRIES = 5\n');
  rmSync(join(cwd, 'deploy.sh'));

  const { results } = await writer.call('memory_hybrid_search', { query: 'MAX_RETRIES' });
  expect(results[0].memory.drift).toEqual([
    { anchor: 'MAX_RETRIES', state: 'changed', now: 'MAX_RETRIES = 5' },
  ]);
  expect((await memora('search', 'releases')).stdout).toContain('[deploy.sh is gone]');
  const briefing = contextOf(await runHook(home, { hook_event_name: 'SessionStart', cwd }));
  expect(briefing).toContain('[MAX_RETRIES has changed to: MAX_RETRIES = 5]');
  await writer.call('memory_update', { memory_id: 1, confirm: true });
  expect((await memora('show', '1')).stdout).not.toContain('has changed');

  const checked = await memora('check');
  expect(checked.code).toBe(1);
  expect(checked.stdout).toContain('AGENTS.md:3: ./deploy.sh is gone\n');
  expect(checked.stdout).toContain('#2: deploy.sh is gone\n');
  const page = await openTab();
  await openView(page, 'Check');
  const findings = page.getByRole('main').getByRole('listitem');
  await expect(findings).toHaveText([
    /AGENTS.md:3\s+.\/deploy.sh is gone/,
    /#2\s+deploy.sh is gone/,
  ]);
  await expectAccessible(page);
  git(cwd, 'checkout', 'deploy.sh');
  expect(await writer.call('memory_check', {})).toMatchObject({ total: 0 });
  await expect(findings).toHaveCount(0);
  expect((await memora('check', '--json')).code).toBe(0);

  git(cwd, 'checkout', '-b', 'ci');
  const facts = ['Releases now go out from the pipeline.'];
  await writer.call('memory_absorb', { facts, supersedes: [{ id: 2 }] });
  git(cwd, 'commit', '-am', 'Release from the pipeline');
  git(cwd, 'checkout', '-');
  expect((await memora('show', '2')).stdout).toContain('replaced by #3 on ci');
  await page.goto(`${home.url}/memory/3`);
  await expect(page.getByText('learnt on the branch ci')).toBeVisible();
  git(cwd, 'merge', 'ci');
  expect((await memora('show', '2')).stdout).toMatch(/replaced by #3$/m);
  await expect(page.getByText('learnt on the branch ci')).toBeHidden();
});
