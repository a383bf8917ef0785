/** The hook commands that set-up writes on Windows, started as the clients start them there. */
import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { contextOf, runWith } from '../../bench/hooks/run';
import { parseFeatures } from '../../bridge/hook/features';
import { claudeDialect, codexDialect, type Dialect } from '../../bridge/setup/dialects';
import { planHooks } from '../../bridge/setup/hooks';
import { JsonFile } from '../../bridge/setup/json-file';
import { expect, test } from '../support/fixtures';

const PWSH = process.env.PWSH || 'pwsh';
const NOTE = 'Prices for Malmö are shown in € and 円.';

test('they start, find their home and pass text both ways', async ({ home }) => {
  const odd = join(home.root, "Zoë’s $env:x `n (1) & it's; 100%");
  cpSync('dist', join(odd, 'dist'), { recursive: true });
  cpSync('package.json', join(odd, 'package.json'));
  home.env.MEMORA_HOME = join(odd, 'home');
  const agent = await home.agent();
  await agent.call('memory_create', { content: NOTE });
  await agent.settle();
  const { MEMORA_HOME, MEMORA_PORT, MEMORA_MODELS, MEMORA_PROJECT } = home.env as any;
  const env = { MEMORA_HOME, MEMORA_PORT, MEMORA_MODELS, MEMORA_PROJECT };
  const launch = { node: process.execPath, entry: join(odd, 'dist/bridge/memora.js'), env };

  const written = (dialect: Dialect, name: string) => {
    const path = join(home.root, name);
    const features = parseFeatures('recall', 'test');
    for (const step of planHooks(new JsonFile(path), dialect, launch, features)) step.apply();
    return JSON.parse(readFileSync(path, 'utf8')).hooks.UserPromptSubmit[0].hooks[0];
  };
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

  const { commandWindows } = written(codexDialect(true), 'hooks.json');
  expect(contextOf(await run(shell(commandWindows), 'codex'))).toContain(NOTE);
  // Windows PowerShell 5.1 hands arguments over in the older way.
  const legacy = `$PSNativeCommandArgumentPassing = 'Legacy'; ${commandWindows}`;
  expect(contextOf(await run(shell(legacy), 'legacy'))).toContain(NOTE);

  const { command, args } = written(claudeDialect(true), 'settings.json');
  expect(contextOf(await run([command, ...args], 'claude'))).toContain(NOTE);
  // This is why Claude Code gets no shell's line on Windows.
  const posix = written(claudeDialect(false), 'posix.json').command;
  expect(await run(shell(posix), 'posix')).toMatchObject({ code: 1, stdout: '' });
});
