/** The hook commands that set-up writes on Windows, started as the clients start them there. */
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { contextOf, runWith } from '../../bench/hooks/run';
import { expect, test } from '../support/fixtures';
import { User } from '../support/user';

const PWSH = process.env.PWSH || 'pwsh';
const NOTE = 'Prices for Malmö are shown in € and 円.';

test('they start, find their home and pass text both ways', async ({ home }) => {
  const odd = join(home.root, "Zoë’s $env:x `n (1) & it's; 100%");
  cpSync('dist', join(odd, 'dist'), { recursive: true });
  cpSync('package.json', join(odd, 'package.json'));
  home.env.MEMORA_HOME = join(odd, 'home');
  home.entry = join(odd, 'dist/bridge/memora.js');
  const agent = await home.agent();
  await agent.call('memory_create', { content: NOTE, project: 'global' });
  await agent.settle();
  const user = new User(home);
  expect((await user.setupForWindows(['claude', 'codex', '--hooks', 'recall'])).stderr).toBe('');

  const written = (path: string) => user.json(path).hooks.UserPromptSubmit[0].hooks[0];
  const run = (command: string[], session_id: string) =>
    runWith(command, {
      env: {
        PATH: process.env.PATH,
        HOME: home.root,
        POWERSHELL_TELEMETRY_OPTOUT: '1',
        POWERSHELL_UPDATECHECK: 'Off',
      },
      cwd: home.root,
      input: JSON.stringify({ hook_event_name: 'UserPromptSubmit', session_id, prompt: NOTE }),
    });
  const shell = (line: string) => [PWSH, '-NoProfile', '-Command', line];

  const { commandWindows } = written('.codex/hooks.json');
  expect(contextOf(await run(shell(commandWindows), 'codex'))).toContain(NOTE);
  // Windows PowerShell 5.1 hands arguments over in the older way.
  const legacy = `$PSNativeCommandArgumentPassing = 'Legacy'; ${commandWindows}`;
  expect(contextOf(await run(shell(legacy), 'legacy'))).toContain(NOTE);

  const { command, args } = written('.claude/settings.json');
  expect(contextOf(await run([command, ...args], 'claude'))).toContain(NOTE);
});
