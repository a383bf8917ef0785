import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, describe, expect, test } from 'vitest';
import { parseFeatures } from '../../../bridge/hook/features';
import { claudeDialect } from '../../../bridge/setup/dialects';
import { planHooks } from '../../../bridge/setup/hooks';
import { JsonFile } from '../../../bridge/setup/json-file';
import { jsonRegistry, planServer } from '../../../bridge/setup/server';

const folder = mkdtempSync(join(tmpdir(), 'memora-'));
afterAll(() => rmSync(folder, { recursive: true }));
const path = join(folder, 'settings.json');
const held = () => JSON.parse(readFileSync(path, 'utf8'));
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
