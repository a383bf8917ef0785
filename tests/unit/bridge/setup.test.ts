import { existsSync, mkdirSync, mkdtempSync, readFileSync, realpathSync } from 'node:fs';
import { rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join, resolve } from 'node:path';
import { parse } from 'smol-toml';
import { afterAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { parseFeatures } from '../../../bridge/hook/features';
import { lastingNode } from '../../../bridge/node-path';
import { applyAll } from '../../../bridge/setup/apply';
import { checkSetUp, CLIENTS } from '../../../bridge/setup/clients';
import { claudeDialect, codexDialect } from '../../../bridge/setup/dialects';
import { planHooks } from '../../../bridge/setup/hooks';
import { JsonFile } from '../../../bridge/setup/json-file';
import { jsonRegistry, planServer } from '../../../bridge/setup/server';
import { planSnippet } from '../../../bridge/setup/snippet';
import { tomlRegistry } from '../../../bridge/setup/toml-registry';
import { UserFile } from '../../../bridge/setup/user-file';

const folder = realpathSync(mkdtempSync(join(tmpdir(), 'memora-')));
afterAll(() => rmSync(folder, { recursive: true }));
const path = join(folder, 'settings.json');
const held = () => JSON.parse(readFileSync(path, 'utf8'));
const text = () => readFileSync(path, 'utf8');
const launch = { node: '/bin/node', entry: "/it's here/memora.js", env: { MEMORA_HOME: '/a b' } };

describe('the hooks', () => {
  const begin = (command: string) =>
    writeFileSync(path, JSON.stringify({ hooks: { Stop: [{ hooks: [{ command }] }] } }));
  const run = (features: string, from = launch): string[] => {
    const steps = planHooks(
      new JsonFile(path),
      claudeDialect(false),
      from,
      parseFeatures(features, 'test'),
    );
    for (const step of steps) step.apply();
    return (held().hooks?.Stop ?? []).flatMap(({ hooks }) => hooks.map(({ command }) => command));
  };

  test.each([
    'npm run lint && memora hook',
    'tee -a events.log | memora hook',
    'ssh box memora hook',
    'TOKEN=$(pass show x) memora hook',
  ])('leave the user’s own command alone, and are not added beside it: %s', (command) => {
    begin(command);
    expect(run('all')).toEqual([command]);
    expect(run('none')).toEqual([command]);
  });

  test('do not take another program for Memora', () => {
    begin('/opt/not-memora hook');
    expect(run('all')).toHaveLength(2);
    expect(run('none')).toEqual(['/opt/not-memora hook']);
  });

  test('keep a variable that the user has added, and renew their own', () => {
    begin(`MEMORA_PROJECT='my shop' MEMORA_HOOKS=reminder MEMORA_PORT=1 memora hook`);
    const [command] = run('all');
    expect(command).toBe(
      String.raw`MEMORA_PROJECT='my shop' MEMORA_HOME='/a b' /bin/node '/it'\''s here/memora.js' hook`,
    );
    expect(run('all')).toEqual([command]);
    const moved = { ...launch, node: 'C:\\Program Files\\nodejs\\node.exe' };
    expect(run('all', moved)).toEqual([expect.stringContaining('node.exe')]);
    expect(run('none')).toEqual([]);
  });

  test.each([claudeDialect, codexDialect])('change form, and new ones get that variable', (of) => {
    begin(`MEMORA_PROJECT='my shop' MEMORA_PORT=1 /old/node /old/memora.js hook`);
    const plan = (windows: boolean) =>
      planHooks(new JsonFile(path), of(windows), launch, parseFeatures('all', 'test'));
    applyAll(plan(false));
    const posix = held();
    applyAll(plan(true));
    expect(plan(true)).toEqual([]);
    expect(held().hooks.PreToolUse[0].hooks[0]).toMatchObject(
      of === claudeDialect
        ? {
            command: '/bin/node',
            args: [launch.entry, 'hook', 'MEMORA_PROJECT=my shop', 'MEMORA_HOME=/a b'],
          }
        : {
            commandWindows:
              "& '/bin/node' '/it''s here/memora.js' 'hook' '--client' 'codex' 'MEMORA_PROJECT=my shop' 'MEMORA_HOME=/a b'",
          },
    );
    applyAll(plan(false));
    expect(held()).toEqual(posix);
  });

  test('leave a group of the user’s whose tools are others', () => {
    const mine = { matcher: 'Bash', hooks: [{ command: 'audit' }] };
    const shared = { ...mine, hooks: [...mine.hooks, { command: 'memora hook' }] };
    writeFileSync(path, JSON.stringify({ hooks: { PreToolUse: [shared] } }));
    run('recall');
    run('plan');
    expect(held().hooks.PreToolUse).toEqual([
      mine,
      { matcher: 'ExitPlanMode', hooks: [expect.anything()] },
    ]);
  });

  test('of the plugin are those of set-up', () => {
    const triggers = (file: string) =>
      Object.entries<any>(JSON.parse(readFileSync(file, 'utf8')).hooks).map(
        ([event, [{ matcher, hooks }]]) => [event, matcher, hooks[0].timeout],
      );
    writeFileSync(path, '');
    run('all');
    expect(triggers('plugin/hooks/hooks.json')).toEqual(triggers(path));
  });
});

describe('the server', () => {
  const plan = (entry: object, request = {}) => {
    writeFileSync(path, JSON.stringify({ mcpServers: { memora: entry } }));
    const asked = { launch, remove: false, force: false, hooks: undefined, ...request };
    return planServer(jsonRegistry(path), asked, { defaults: {} });
  };

  test.each([
    { command: 'ssh', args: ['box', 'memora', 'mcp'] },
    { command: 'docker', args: ['exec', '-i', 'dev', 'node', '/app/memora.js', 'mcp'] },
    { command: '/opt/not-memora', args: ['mcp'] },
  ])('does not replace or remove $command unasked', (entry) => {
    expect(() => plan(entry)).toThrow('--force');
    expect(plan(entry, { remove: true })).toEqual([]);
  });

  test.each([
    { command: 'memora', args: ['mcp'] },
    { command: 'C:\\npm\\memora.cmd', args: ['mcp'] },
    { command: 'npx', args: ['-y', 'memora-pwa@latest', 'mcp'] },
    { command: '/old place/node', args: ['/old place/memora.js', 'mcp'] },
  ])('knows $command as its own', (entry) => {
    expect(plan(entry)[0]!.lines[0]).toContain('Replace the server');
  });

  test('says so when it moves to another home', () => {
    const entry = { command: 'memora', args: ['mcp'], env: { MEMORA_HOME: '/old' } };
    expect(plan(entry)[0]!.lines.join('\n')).toContain('memories in /old');
  });
});

describe('Codex’s settings', () => {
  const plan = (remove = false) =>
    planServer(
      tomlRegistry(path),
      { launch, remove, force: false, hooks: undefined },
      { defaults: {}, forwarded: ['HTTPS_PROXY'] },
    );
  const OWN = 'command = "memora", args = ["mcp"], env_vars = ["MINE"]';

  test.each([
    'mcp_servers = {}\n',
    '# mine\r\nmcp_servers = { x = { command = "x" } } # why\r\n\r\n[tui]\r\na = 1\r\n',
    'mcp_servers = {\n  x = { command = "x" }, # why\n}\n',
    'mcp_servers.x.command = "x"\n',
    '[mcp_servers]\nx = { command = "x" }\n',
    "notes = '''\n[mcp_servers.memora]\n\n'''\n",
  ])('get the server and lose it again: %j', (before) => {
    writeFileSync(path, before);
    applyAll(plan());
    expect(parse(text())).toMatchObject({
      mcp_servers: { memora: { args: [launch.entry, 'mcp'], env_vars: ['HTTPS_PROXY'] } },
    });
    expect(plan()).toEqual([]);
    applyAll(plan(true));
    expect(text()).toBe(before);
  });

  test.each([
    `mcp_servers = { memora = { ${OWN} }, x.command = "x" }`,
    `mcp_servers = { x.command = "x", ${OWN.replace(/(\w+ =)/g, 'memora.$1')} }`,
    `[mcp_servers]\n"memora" = { ${OWN} }\nx.command = "x"`,
    `mcp_servers.memora = { ${OWN} }\nmcp_servers.x.command = "x"`,
  ])('have an entry of any form renewed: %j', (before) => {
    writeFileSync(path, before);
    applyAll(plan());
    const x = { command: 'x' };
    const memora = { command: launch.node, env_vars: ['MINE', 'HTTPS_PROXY'] };
    expect(parse(text())).toMatchObject({ mcp_servers: { memora, x } });
    applyAll(plan(true));
    expect(parse(text())).toEqual({ mcp_servers: { x } });
  });

  test.each<[string, (marked: string, bare: string) => string]>([
    ['without marks', (_, bare) => bare],
    ['with one mark', (marked) => marked.replace(/<!--.*\n/, '')],
    ['twice', (marked, bare) => bare + marked],
    [
      'formatted',
      (_, bare) => bare.replace(/^-/gm, '*').replace(' root causes', '\n  root causes'),
    ],
  ])('hold the snippet once, when it was there %s', (_, copyOf) => {
    writeFileSync(path, '');
    applyAll(planSnippet(path, false));
    const marked = text();
    const copy = copyOf(marked, marked.replace(/<!--.*\n/g, ''));
    for (const eol of ['\n', '\r\n'])
      for (const remove of [false, true]) {
        const around = (inner: string) => `# Mine\n${inner}- My own point.\n`.replaceAll('\n', eol);
        writeFileSync(path, around(copy));
        applyAll(planSnippet(path, remove));
        expect(text()).toBe(around(remove ? '' : marked));
      }
  });
});

describe('a set-up that fails half way', () => {
  const other = join(folder, 'other.json');
  const failing = (apply: () => void) => ({
    lines: ['Run the client'],
    path,
    apply() {
      apply();
      throw new Error('It failed.');
    },
  });

  test('takes back its changes, and the part of the failed one that was made', () => {
    writeFileSync(path, '\uFEFFmine');
    const steps = [
      ...new UserFile(other).change('new', 'Add'),
      ...new UserFile(path).change('changed', 'Change'),
      failing(() => rmSync(path)),
    ];
    expect(() => applyAll(steps)).toThrow(/It failed.\n.*back as it was/);
    expect([text(), existsSync(other)]).toEqual(['\uFEFFmine', false]);
  });

  test('names a change that another program has built on, and leaves it', () => {
    const steps = [
      ...new UserFile(other).change('new', 'Add'),
      failing(() => writeFileSync(other, 'newer')),
    ];
    expect(() => applyAll(steps)).toThrow(/could not be taken back.*\n {2}Add in .*other.json/);
    expect(readFileSync(other, 'utf8')).toBe('newer');
  });
});

describe('the path of Node', () => {
  const at = (name: string) => resolve(folder, name);
  const make = (name: string, target?: string) => {
    mkdirSync(dirname(at(name)), { recursive: true });
    if (target) symlinkSync(at(target), at(name));
    else writeFileSync(at(name), '');
    return at(name);
  };

  test.each([
    ['brew/Cellar/node@22/22.1.0', 'brew/opt/node@22'],
    ['fnm/node-versions/v22.1.0/installation', 'fnm/aliases/default'],
    ['versions/22.1.0', 'current'],
  ])('is no %s, but %s', (version, link) => {
    const real = make(`${version}/bin/node`);
    const passing = make(`fnm_multishells/${link}`, version);
    const PATH = [dirname(real), `${passing}/bin`, at('current/bin')].join(delimiter);
    expect(lastingNode(real, { PATH }, 'node')).toBe(real);
    make(link, version);
    expect(lastingNode(real, { PATH }, 'node')).toBe(at(`${link}/bin/node`));
  });

  test.each(Object.keys(CLIENTS))('is checked by the doctor, for %s', (name) => {
    for (const variable of ['HOME', 'USERPROFILE']) vi.stubEnv(variable, at(name));
    for (const variable of ['PATH', 'CLAUDE_CONFIG_DIR', 'CODEX_HOME']) vi.stubEnv(variable, '');
    onTestFinished(() => void vi.unstubAllEnvs());
    expect(checkSetUp()).toContain('no client');
    const own = {
      ...launch,
      node: make(`${name}/it's/node`, process.execPath),
      entry: make(`${name}/memora.js`),
    };
    const request = { launch: own, remove: false, force: false, hooks: undefined };
    applyAll(CLIENTS[name]!.plan(request).steps);
    expect(checkSetUp()).toContain('can start Memora');
    writeFileSync(own.entry, 'not a program');
    expect(checkSetUp).toThrow('which fails');
    rmSync(own.node);
    expect(checkSetUp).toThrow(`${own.node}, which is gone. Run \`memora setup ${name}\``);
  });
});
