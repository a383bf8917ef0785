import { readFileSync, renameSync, rmSync } from 'node:fs';
import { expect, test, vi } from 'vitest';
import { findFiles } from '../../../bridge/transfer/find-files';
import { importFiles } from '../../../src/lib/protocol/transfer';
import { describeFinding } from '../../../src/lib/shared/check';
import { callsOn } from '../../support/transfer';
import { agentIn, createWorkspace } from '../../support/workspace';

const FILES = {
  'scripts/deploy.sh': 'rsync -a site/ web:/srv\n',
  'src/db/pool.py': 'POOL_SIZE = 5\n\n\ndef open_pool():\n    return connect(POOL_SIZE)\n',
  'web/lib/api.ts': 'export const base = "/api";\n',
  'setup.py': 'setup()\n',
};

const check = (agent, args = {}) => agent.call('check', args, 'thorough');
const linesOf = async (agent) =>
  (await check(agent)).findings.map(
    (finding) => `${finding.location ?? finding.id}: ${describeFinding(finding).join('; ')}`,
  );

async function importRules({ device, folder, call }) {
  const { files } = await findFiles(folder, device.home);
  await importFiles(callsOn(device), files, {});
  await call('repository_catch_up', { all: true }, 'thorough');
}

test('it lists the notes that have drifted, until they are confirmed or closed', async () => {
  const w = createWorkspace(FILES);
  const size = await w.note('POOL_SIZE is 5');
  await w.note('See web/lib/api.ts');
  const todo = (await w.call('create_todo', { content: 'Fix scripts/deploy.sh' })).memory.id;
  await w.device.from(w.folder, 'create', { content: 'Nobody anchored setup.py' });
  expect(await check(w)).toEqual({
    project: 'shop',
    folder: w.folder,
    checked: { notes: 4, rule_files: 0 },
    total: 0,
    findings: [],
  });

  w.write({ 'src/db/pool.py': 'POOL_SIZE = 9\n' });
  w.git('rm', 'scripts/deploy.sh', 'setup.py');
  expect(await linesOf(w)).toEqual([
    '1: POOL_SIZE has changed to: POOL_SIZE = 9',
    '3: scripts/deploy.sh is gone',
    '4: setup.py is gone',
  ]);
  await w.call('update', { memory_id: size, confirm: true });
  await w.call('update', {
    memory_id: todo,
    metadata: { status: 'closed', closed_reason: 'complete' },
  });
  expect(await linesOf(w)).toEqual(['4: setup.py is gone']);
});

test('it finds the lines of rule files that name what is gone, with no import', async () => {
  const rules = [
    '# Shop',
    '- Deploy with `./scripts/deploy.sh --now`, password: Tr0ub4dor&3x',
    '- Connect through `open_pool()`, and keep POOL_SIZE small.',
    '- Queries live in src/db/.',
    '- Name a page like `src/pages/MyPage.tsx`, in Node.js, with `useThing`.',
    '- Keep setup.py and config/local.yml in step.',
  ];
  const w = createWorkspace({
    ...FILES,
    'config/local.yml': 'a: 1\n',
    'CLAUDE.md': `\ufeff${rules.join('\r\n')}`,
    'web/AGENTS.md': Buffer.from('\ufeffCalls go through lib/api.ts.\n', 'utf16le'),
    'GEMINI.md': Buffer.from('Caf\xe9', 'latin1'),
  });
  expect(await linesOf(w)).toEqual([]);

  w.git('mv', 'src/db', 'src/store');
  w.git('rm', 'scripts/deploy.sh', 'config/local.yml');
  w.commit({
    'src/store/pool.py': FILES['src/db/pool.py'].replace('open_', 'make_'),
    '.gitignore': 'local.yml\n',
  });
  renameSync(w.at('web/lib/api.ts'), w.at('web/client.ts'));
  rmSync(w.at('setup.py'));
  expect(await linesOf(w)).toEqual([
    'CLAUDE.md:2: ./scripts/deploy.sh is gone',
    'CLAUDE.md:3: open_pool is gone',
    'CLAUDE.md:4: src/db/ has moved to src/store/',
    'CLAUDE.md:6: setup.py is gone',
    'web/AGENTS.md:1: lib/api.ts has moved to web/client.ts',
  ]);
  expect((await check(w)).warning).toContain(
    'GEMINI.md was not checked, as it is not text in UTF-8',
  );
  expect(JSON.stringify(await check(w))).not.toContain('Tr0ub4dor');
});

test('a line that was written after a file went may name it', async () => {
  const w = createWorkspace(FILES);
  w.git('rm', 'setup.py');
  w.commit();
  vi.stubEnv('GIT_COMMITTER_DATE', new Date(Date.now() + 60_000).toISOString());
  w.commit({ 'AGENTS.md': '- Never add a setup.py.\n' });
  vi.unstubAllEnvs();
  expect(await linesOf(w)).toEqual([]);
});

test('what a rule names by chance, or on purpose, is no finding', async () => {
  const w = createWorkspace({
    ...FILES,
    'cmd/root.go': 'package cmd\n',
    Makefile: 'UV_VENV=old uv sync\n',
    'tests/conftest.py': 'def event_loop():\n    pass\n',
    'src/api.py': 'API = 1\n',
    'AGENTS.md':
      '- internal/ holds cmd/\n- Never take `event_loop` in the API.\n- No scripts/deploy.sh! <!-- memora-ignore -->\n',
  });
  w.git('rm', '-r', 'cmd', 'Makefile', 'tests', 'src/api.py', 'scripts', 'setup.py');
  const rules = readFileSync(w.at('AGENTS.md'), 'utf8');
  w.commit({
    'internal/cmd/root.go': 'package cmd\n',
    'AGENTS.md': `${rules}- Set UV_VENV yourself, and never add a setup.py.\n`,
  });
  expect(await linesOf(w)).toEqual([]);
  await importRules(w);
  expect(await w.device.texts(w.folder)).toContain('No scripts/deploy.sh!');
});

test('an edit to a function that a rule names, and an imported document, are no findings', async () => {
  const w = createWorkspace({
    ...FILES,
    'CLAUDE.md': '- Connect through `open_pool()`.\n',
    'CHANGELOG.md': '# Changes\n\nAdded scripts/deploy.sh.\n',
  });
  await importRules(w);
  w.git('rm', 'scripts/deploy.sh');
  w.write({ 'src/db/pool.py': FILES['src/db/pool.py'].replace('connect', 'dial') });
  expect(await linesOf(w)).toEqual([]);
  const { memories } = await w.call('list', { query: 'open_pool' });
  expect(memories[0].drift).toMatchObject([{ state: 'changed' }]);
});

test('it finds the lines that a newer memory has replaced, where they stand today', async () => {
  const rules =
    '- Install packages with npm.\n- Deploy with scripts/deploy.sh.\n- POOL_SIZE stays at 5.\n';
  const w = createWorkspace({ ...FILES, 'CLAUDE.md': rules });
  await importRules(w);
  expect(await linesOf(w)).toEqual([]);
  await w.call('absorb', { facts: ['We moved from npm to pnpm.'], supersedes: [{ id: 1 }] });
  w.write({ 'CLAUDE.md': `- Sign every commit.\n${rules}`, 'src/db/pool.py': 'POOL_SIZE = 9\n' });
  rmSync(w.at('scripts/deploy.sh'));
  expect(await linesOf(w)).toEqual([
    'CLAUDE.md:2: replaced by #4: We moved from npm to pnpm.',
    'CLAUDE.md:3: scripts/deploy.sh is gone',
    'CLAUDE.md:4: POOL_SIZE has changed to: POOL_SIZE = 9',
  ]);
  w.write({ 'CLAUDE.md': '- Install packages with pnpm.\n' });
  expect(await linesOf(w)).toEqual([]);
});

test('what another branch learnt or replaced is no finding here', async () => {
  const w = createWorkspace({ ...FILES, 'CLAUDE.md': '- Install packages with npm.\n' });
  await importRules(w);
  w.git('checkout', '-b', 'pnpm');
  w.commit({ 'pnpm-workspace.yaml': 'packages: []\n' });
  await w.call('absorb', {
    facts: ['We use pnpm, see pnpm-workspace.yaml'],
    supersedes: [{ id: 1 }],
  });
  expect((await check(w)).total).toBe(1);
  w.git('checkout', 'main');
  expect(await linesOf(w)).toEqual([]);
});

test('it is paged for an agent, and finds nothing false in a shallow clone or outside git', async () => {
  const w = createWorkspace({ ...FILES, 'CLAUDE.md': '- See scripts/deploy.sh and open_pool.\n' });
  const entries = Array.from({ length: 400 }, (_, n) => ({ content: `Step ${n} is in setup.py` }));
  await w.call('create_batch', { entries });
  w.git('clone', '--depth=1', `file://${w.folder}`, w.world.at('shallow'));
  const shallow = agentIn(w.device, w.world.at('shallow'), { MEMORA_PROJECT: 'shop' });
  expect(await check(shallow)).toMatchObject({ total: 0, checked: { notes: 400, rule_files: 1 } });

  rmSync(w.at('setup.py'));
  const first = await check(w);
  expect(first.total).toBe(400);
  expect((await check(w, { offset: first.next_offset })).findings[0].id).toBe(
    first.findings.length + 1,
  );
  expect(await check(agentIn(w.device, w.world.folder('plain')))).toMatchObject({
    total: 0,
    warning: expect.stringContaining('no git checkout'),
  });
});
