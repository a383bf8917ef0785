import { renameSync } from 'node:fs';
import { join } from 'node:path';
import { contextOf, runHook, runWith } from '../../bench/hooks/run';
import { expect, test } from '../support/fixtures';
import { git, makeFolder, makeRepository } from '../support/git';

const POLLING = 'We rejected polling for order updates: it tripled the load on the database.';

test('commands, agents and hooks follow a repository, and a person can step in', async ({
  home,
}) => {
  delete home.env.MEMORA_PROJECT;
  const at = (path: string) => join(home.root, path);
  const run = (cwd: string, ...args: string[]) =>
    runWith([process.execPath, home.entry, ...args], { env: home.env, cwd });
  const memora = async (cwd: string, ...args: string[]) => {
    const { code, stdout, stderr } = await run(cwd, ...args);
    expect(code, stderr).toBe(0);
    return stdout;
  };

  const hobby = makeFolder(at('hobby/api'));
  let work = makeRepository(makeFolder(at('client/api')));
  expect(await memora(work, 'projects')).toContain('Its project will be api.');
  await memora(work, 'call', 'create', JSON.stringify({ content: POLLING }));
  const tinkerer = await home.agent({}, hobby);
  const other = (await tinkerer.call('memory_create', { content: 'Runs on a Pi' })).memory.project!;
  expect(other).toMatch(/^api-[0-9a-f]{6}$/);
  expect((await home.status()).agents).toMatchObject([{ project: other }]);

  git(work, 'remote', 'add', 'origin', 'https://me:hunter2x@example.com/acme/orders.git');
  git(work, 'submodule', 'add', makeRepository(at('theme')), 'theme');
  renameSync(work, (work = at('client/orders')));
  const agent = await home.agent({}, work);
  expect((await agent.call('memory_list', {})).memories).toMatchObject([{ id: 1, project: 'api' }]);
  const start = { hook_event_name: 'SessionStart', cwd: join(work, 'theme') };
  expect(contextOf(await runHook(home, start, { CLAUDE_PROJECT_DIR: work }))).toContain(POLLING);

  expect(await memora(hobby, 'projects', 'rename', other, 'pi')).toContain(`rename pi ${other}`);
  expect(await memora(work, 'projects')).toBe(
    [
      '* api: 1 memory',
      '    remote    example.com/acme/orders',
      `    folder    ${work}`,
      '  pi: 1 memory',
      `    folder    ${hobby}`,
      `    formerly  ${other}\n`,
    ].join('\n'),
  );
  expect(await memora(work, 'projects', 'merge', 'pi', 'api')).toContain('projects split pi');
  expect((await tinkerer.call('memory_list', {})).count).toBe(2);
  await memora(work, 'projects', 'split', 'pi');
  await agent.call('memory_update', { memory_id: 1, move_to: 'pi' });
  expect(await memora(hobby, 'show', '1')).toContain('#1 in pi');

  expect(await run(work, 'projects', 'rename', 'pi', 'api')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('memora: api is another project.'),
  });
  expect((await run(work, 'projects', 'rename', 'pi')).stderr).toContain('Usage:');
  expect(await memora(work, 'export')).not.toContain('hunter2x');

  // The journal alone brings it all back.
  await home.stop();
  renameSync(join(home.dir, 'browser'), at('old-profile'));
  expect(await memora(hobby, 'projects')).toContain('* pi: 2 memories');
});
