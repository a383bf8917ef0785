import { existsSync, readFileSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import { describe, expect, test, vi } from 'vitest';
import { git, makeRepository, write } from '../../support/git';
import { archiveOf, bring } from '../../support/transfer';
import { agentIn, createWorkspace } from '../../support/workspace';

const RETRY = `import { sleep } from './sleep';

export const MAX_RETRIES = 3;

export function backOff(attempt) {
  return sleep(100 * attempt);
}

export function giveUp() {
  throw new Error('Tried too often');
}
`;
const FILES = {
  'src/net/retry.ts': RETRY,
  'src/cart.py':
    'class Cart:\n    def total(self):\n        return 1\n\n\nclass Order:\n    def total(self):\n        return 2\n',
  'README.md': '# Shop\n\n```\nconst MAX_RETRIES = 9;\n```\n',
  '.gitignore': '.env\nbuild/\n',
};
const gone = (anchor: string) => [{ anchor, state: 'gone' }];
const moved = (anchor: string, now: string) => [{ anchor, state: 'moved', now }];
const changed = (anchor: string, now: string) => [
  { anchor, state: 'changed', now: expect.stringContaining(now) },
];
const anchorsOf = ({ device }, id: number) =>
  [...device.store.anchors.of([device.store.present.require(id).uid]).values()][0]?.anchors.map(
    ({ path, symbol }) => (symbol ? `${path}#${symbol}` : path),
  ) ?? [];

describe('anchors', () => {
  test('are made of what a note names, however it is written', async () => {
    const w = createWorkspace({
      ...FILES,
      'docs/user guide/first steps.md': 'Hello',
      'src/routes/(app)/[id]/+page.svelte': '<p>Page</p>',
      'a/index.ts': 'export const sharedName = 1;',
      'b/index.ts': 'export const sharedName = 2;',
      'config.yml': 'server:\n  timeout: 30\n',
      Dockerfile: 'FROM node',
      '--force.sh': 'true',
      'docs/Malmö.md': 'Hej',
    });
    w.write({ 'src/fresh.go': 'func NewThing() {}\n' });
    const retry = 'src/net/retry.ts';
    const cases: [string, string[]][] = [
      ['See src/net/retry.ts.', [retry]],
      ['It is in (./src/net/retry.ts:12), or [here](src/cart.py#L3).', [retry, 'src/cart.py']],
      ["retry.ts's delays are linear", [retry]],
      [`Look at ${w.at(retry)} and src\\cart.py`, [retry, 'src/cart.py']],
      ['重试逻辑在src/net/retry.ts中', [retry]],
      ['All of src/net/ is generated, and the docs are not', ['src/net/']],
      ['Read docs/user guide/first steps.md first', ['docs/user guide/first steps.md']],
      ['`src/routes/(app)/[id]/+page.svelte` is slow', ['src/routes/(app)/[id]/+page.svelte']],
      ['Dockerfile runs --force.sh', ['Dockerfile', '--force.sh']],
      ['docs/Malmo\u0308.md is in Swedish', ['docs/Malmö.md']],
      ['MAX_RETRIES is 3, see backOff()', [`${retry}#MAX_RETRIES`, `${retry}#backOff`]],
      ['Use src/net/retry.ts:giveUp', [retry, `${retry}#giveUp`]],
      ['`Order.total` has no tax', ['src/cart.py#Order.total']],
      ['server.timeout in config.yml is in seconds', ['config.yml', 'config.yml#server.timeout']],
      ['NewThing in fresh.go is not committed', ['src/fresh.go', 'src/fresh.go#NewThing']],
      ['sharedName in a/index.ts', ['a/index.ts', 'a/index.ts#sharedName']],
      ['sharedName is in an index.ts', []],
      ['We use Node.js and/or PostgreSQL, see https://example.com/src/cart.py', []],
      ['The total in src/cart.py is wrong', ['src/cart.py']],
    ];
    for (const [text, expected] of cases)
      expect.soft(anchorsOf(w, await w.note(text)), text).toEqual(expected);
  });

  test('are made of the repository’s own names, and not of words or other people’s', async () => {
    const w = createWorkspace({
      'admin.go':
        'var (\n\tDefaultListen = ":2019"\n)\n\ntype TLS struct {\n\tReadTimeout int\n}\n',
      'log/log.go': 'func (l Logger) Errorf() {\n}\n\ntype Sink struct {\n}\n',
      'app.py':
        'PORT = 80\n\nclass Settings:\n    pool_size: int = 5\n\ndef run(dry_run):\n    """Runs.\n\n    SDK_MODE = whatever you like\n    """\n    tmp_dir = 1\n',
      'ring.rs': 'impl Ring {\n    fn with_capacity() {}\n}\n',
      'tests/test_app.py': 'URL = "x"\n\ndef make_server():\n    pass\n',
      'server.py': 'def make_server():\n    pass\n',
    });
    const cases: [string, string[]][] = [
      ['DefaultListen and ReadTimeout', ['admin.go#DefaultListen', 'admin.go#ReadTimeout']],
      ['PORT and pool_size', ['app.py#PORT', 'app.py#pool_size']],
      ['log.Sink, from make_server', ['log/log.go#log.Sink', 'server.py#make_server']],
      ['The URL needs TLS, SDK_MODE and tmp_dir', []],
      ['Use `fmt.Errorf` and Vec::with_capacity', []],
    ];
    for (const [text, expected] of cases)
      expect.soft(anchorsOf(w, await w.note(text)), text).toEqual(expected);
  });

  test('are made by every tool that writes a text', async () => {
    const w = createWorkspace(FILES);
    const content = (tool: string) => `${tool} names src/cart.py`;
    await w.call('absorb', { facts: [content('absorb')] });
    await w.call('create_batch', { entries: [{ content: content('batch') }] });
    await w.call('create_todo', { content: content('todo') });
    await w.call('create_issue', { content: content('issue') });
    await w.call('update', { memory_id: await w.note('Nothing yet'), content: content('update') });
    await w.call('store_document', { document_key: 'd', content: `# D\n\n${content('document')}` });
    rmSync(w.at('src/cart.py'));
    const { memories } = await w.call('list', { query: 'names' });
    const notes = memories.filter(({ metadata }) => metadata?.type !== 'document_root');
    expect(notes.map(({ drift }) => drift)).toEqual(Array(6).fill(gone('src/cart.py')));
  });

  test('an older note gets them when it is first met, also for a file that went before', async () => {
    const w = createWorkspace(FILES);
    const add = async (content: string) =>
      (await w.device.from(w.folder, 'create', { content })).memory.id;
    const [limit, cart] = [await add('MAX_RETRIES is 3'), await add('Totals are in src/cart.py')];
    w.git('mv', 'src/cart.py', 'src/basket.py');
    w.commit();
    w.device.clock.now += 60_000;
    const later = await add('We renamed src/cart.py');
    expect(await w.drift(limit)).toBeUndefined();
    expect(await w.drift(cart)).toEqual(moved('src/cart.py', 'src/basket.py'));
    expect(await w.drift(later)).toBeUndefined();
    w.write({ 'src/net/retry.ts': RETRY.replace('= 3', '= 5') });
    expect(await w.drift(limit)).toEqual(changed('MAX_RETRIES', '= 5'));
  });

  test('hold no code, sync, survive an export, and go with a purge', async () => {
    const w = createWorkspace(FILES);
    const id = await w.note('backOff in src/net/retry.ts is linear');
    const log = () => w.device.db.column('SELECT payload FROM changes').join();
    expect(log()).toContain('"anchors"');
    expect(log()).not.toContain('100 *');

    const [other, third] = [w.world.device(), w.world.device()];
    await bring(third, { 'memora-export.json': await archiveOf(w.device) });
    w.write({ 'src/net/retry.ts': RETRY.replace('100 *', '2 **') });
    expect(await agentIn(third, w.folder).drift(id)).toEqual(changed('backOff', '2 ** attempt'));
    await w.world.sync();
    expect(await agentIn(other, w.folder).drift(id)).toEqual(changed('backOff', '2 ** attempt'));

    await w.device.call('purge', { memory_id: id }, { caller: 'person' });
    expect(log()).not.toContain('backOff');
    expect(w.device.db.all('SELECT * FROM anchors')).toEqual([]);
  });

  test('in a large checkout, a search of all files waits until after the call', async () => {
    const filler = Array.from({ length: 2_001 }, (_, n) => [`many/${n}.txt`, '']);
    const w = createWorkspace({ ...FILES, ...Object.fromEntries(filler) });
    const id = await w.note('MAX_RETRIES is 3, and `Cart` is in src/cart.py');
    expect(anchorsOf(w, id)).toEqual(['src/cart.py', 'src/cart.py#Cart']);
    expect(w.inspector.behind).toBe(true);
    expect(await w.call('repository_catch_up', {}, 'thorough')).toEqual({ notes: 1 });
    expect(await w.call('repository_catch_up', {}, 'thorough')).toEqual({ notes: 0 });

    renameSync(w.at('src/net/retry.ts'), w.at('src/net/again.ts'));
    expect(await w.drift(id)).toEqual(moved('MAX_RETRIES', 'src/net/again.ts'));
    renameSync(w.at('src/net/again.ts'), w.at('src/net/retry.ts'));
    expect(await w.drift(id)).toBeUndefined();
  });
});

describe('drift', () => {
  test('a changed definition shows, before any commit, and a revert heals it', async () => {
    const w = createWorkspace(FILES);
    const [id, file] = [await w.note('MAX_RETRIES is 3'), await w.note('See src/net/retry.ts')];
    w.write({ 'src/net/retry.ts': RETRY.replace('= 3', '= 5') });
    expect(await w.drift(id)).toEqual([
      { anchor: 'MAX_RETRIES', state: 'changed', now: 'export const MAX_RETRIES = 5;' },
    ]);
    expect(await w.drift(file)).toBeUndefined();
    w.commit();
    expect(await w.drift(id)).toHaveLength(1);
    w.git('revert', '--no-edit', 'HEAD');
    expect(await w.get(id)).not.toHaveProperty('drift');
  });

  test('an edit elsewhere, a comment, a formatter and other line ends are none', async () => {
    const w = createWorkspace(FILES);
    const id = await w.note('giveUp() ends after MAX_RETRIES, and `Order.total` is 2');
    const formatted = RETRY.replace('100 *', '200 *')
      .replace('  throw', '  // Enough.\n\n\tthrow')
      .replace(/[';]/g, (sign) => (sign === ';' ? '' : '"'));
    w.write({
      'src/net/retry.ts': `\ufeff// New first line\n${formatted}`.replaceAll('\n', '\r\n'),
      'src/cart.py': FILES['src/cart.py'].replace('return 1', 'return 7'),
    });
    expect(anchorsOf(w, id)).toHaveLength(3);
    expect(await w.drift(id)).toBeUndefined();
  });

  test('a member is its owner’s, overloads count, and a docstring or a long class’s inside do not', async () => {
    const methods = Array.from({ length: 60 }, (_, n) => `    def m${n}(self):\n        pass\n`);
    const files = {
      'queue.rs':
        'struct Ring;\nstruct Heap;\nimpl Ring {\n    fn new() { 1 }\n}\nimpl Heap {\n    fn new() { 2 }\n}\n',
      'parse.ts':
        'function parseId(a: string): Id;\nfunction parseId(a: unknown) {\n  return 1;\n}\n',
      'big.py': `def warm_up():\n    """Old.\n    """\n    go()\n\nclass BigServer:\n${methods.join('')}`,
    };
    const w = createWorkspace({ ...FILES, ...files });
    const id = await w.note('Heap::new, parseId, warm_up, BigServer and `Order.total`');
    expect(anchorsOf(w, id)).toHaveLength(5);
    w.write({
      'queue.rs': files['queue.rs'].replace('1', '7'),
      'big.py': files['big.py'].replace('Old', 'New').replace('pass', 'go()'),
    });
    expect(await w.drift(id)).toBeUndefined();
    w.write({
      'queue.rs': files['queue.rs'].replace('2', '8'),
      'parse.ts': files['parse.ts'].replace('1', '9'),
      'src/cart.py': FILES['src/cart.py'].replace(/total(?=.*\n.*2)/, 'sum'),
    });
    expect(await w.drift(id)).toEqual([
      ...changed('Heap::new', '8'),
      ...changed('parseId', 'return 9'),
      ...gone('Order.total'),
    ]);
  });

  test('a long definition is shown from its change', async () => {
    const steps = Array.from({ length: 40 }, (_, n) => `    run_step(${n})`).join('\n');
    const w = createWorkspace({ 'job.py': `def run_job():\n${steps}\n` });
    const id = await w.note('run_job has forty steps');
    w.write({ 'job.py': `def run_job():\n${steps.replace('(30)', '(30, twice=True)')}\n` });
    expect((await w.drift(id))[0].now).toMatch(
      /^def run_job\(\):\n…\n {4}run_step\(30, twice=True\)/,
    );
  });

  test('a file is followed through a plain move, commits and edits, until it is deleted', async () => {
    const w = createWorkspace(FILES);
    const [id, folder] = [await w.note('See src/net/retry.ts'), await w.note('src/net is ours')];
    renameSync(w.at('src/net'), w.at('src/http'));
    expect(await w.drift(id)).toEqual(moved('src/net/retry.ts', 'src/http/retry.ts'));
    expect(await w.drift(folder)).toEqual(moved('src/net', 'src/http/'));
    w.commit();
    w.commit({ 'src/http/retry.ts': 'export const nothing = "is left of it";\n' });
    w.git('mv', 'src/http/retry.ts', 'src/again.ts');
    expect(await w.drift(id)).toEqual(moved('src/net/retry.ts', 'src/again.ts'));
    w.git('rm', '-f', 'src/again.ts');
    expect(await w.drift(id)).toEqual(gone('src/net/retry.ts'));
  });

  test('a symbol is followed to another file, and is gone once only its uses are left', async () => {
    const w = createWorkspace(FILES);
    const id = await w.note('MAX_RETRIES is 3');
    const line = 'export const MAX_RETRIES = 3;';
    w.write({
      'src/net/retry.ts': RETRY.replace(line, "import { MAX_RETRIES } from '../limits';"),
      'src/limits.ts': line,
    });
    expect(await w.drift(id)).toEqual(moved('MAX_RETRIES', 'src/limits.ts'));
    w.commit({ 'src/limits.ts': line.replace('3', '4') });
    expect(await w.drift(id)).toEqual(
      changed('MAX_RETRIES', 'src/limits.ts: export const MAX_RETRIES = 4'),
    );
    w.write({ 'src/limits.ts': '' });
    expect(await w.drift(id)).toEqual(gone('MAX_RETRIES'));
  });

  test('every way of reading shows it, but only in the reader’s own checkout', async () => {
    const w = createWorkspace(FILES);
    const id = await w.note('We decided that totals stay in src/cart.py', {
      metadata: { of: { id: 1, content: 'x' } },
    });
    w.git('worktree', 'add', '--detach', w.world.at('second'));
    rmSync(w.at('src/cart.py'));
    const drift = gone('src/cart.py');
    const query = 'totals';
    expect((await w.call('hybrid_search', { query })).results[0].memory.drift).toEqual(drift);
    expect((await w.call('semantic_search', { query, fields: ['id'] })).results).toEqual([
      { id, drift },
    ]);
    expect((await w.call('list_compact')).memories[0].drift).toEqual(drift);
    expect((await w.call('digest', { topic: query })).memories[0].drift).toEqual(drift);
    const context = await w.call('context');
    expect(context.hits[0].drift).toEqual(drift);
    expect(context.budget_used).toBe(JSON.stringify(context).length);
    expect((await w.get(id)).metadata.of).toEqual({ id: 1, content: 'x' });
    expect((await w.call('hook_briefing')).text).toContain('[src/cart.py is gone]');
    const prompt = 'We decided that totals stay in src/cart.py';
    expect((await w.call('hook_recall', { prompt })).text).toContain('[src/cart.py is gone]');
    expect(JSON.stringify(await w.call('export'))).not.toContain('drift');

    expect(await agentIn(w.device, w.world.at('second')).drift(id)).toBeUndefined();
    expect(await agentIn(w.device, w.world.repository('other')).drift(id)).toBeUndefined();
    expect(await agentIn(w.device, w.world.folder('plain')).drift(id)).toBeUndefined();
  });

  test('a full page stays near its size', async () => {
    const w = createWorkspace(FILES);
    const entries = Array.from({ length: 200 }, (_, n) => ({ content: `${n}: backOff, giveUp` }));
    await w.call('create_batch', { entries });
    w.write({ 'src/net/retry.ts': RETRY.replace('100', '200').replace('often', 'long') });
    const page = await w.call('list_compact');
    expect(page.memories.every(({ drift }) => drift[0].state === 'changed')).toBe(true);
    expect(page.warning).toContain('shortened');
    expect(JSON.stringify(page).length).toBeLessThan(40_000);
  });

  test('confirming anchors a note anew, and replacing it ends its drift', async () => {
    const w = createWorkspace(FILES);
    const id = await w.note('MAX_RETRIES in src/net/retry.ts is small. Totals are in src/cart.py.');
    w.git('mv', 'src/net/retry.ts', 'src/again.ts');
    w.commit({ 'src/again.ts': RETRY.replace('= 3', '= 4') });
    expect(await w.drift(id)).toHaveLength(2);
    expect((await w.call('update', { memory_id: id, confirm: true })).memory.drift).toBeUndefined();
    expect(await w.drift(id)).toBeUndefined();
    w.write({ 'src/again.ts': RETRY.replace('= 3', '= 400') });
    rmSync(w.at('src/cart.py'));
    expect(await w.drift(id)).toEqual([...gone('src/cart.py'), ...changed('MAX_RETRIES', '400')]);

    const supersedes = [{ id, text: 'Totals are in src/cart.py.' }];
    await w.call('absorb', { facts: ['The shop has no totals any more.'], supersedes });
    expect(await w.drift(id)).toEqual(changed('MAX_RETRIES', '400'));
    await expect(
      w.device.from(w.folder, 'update', { memory_id: id, confirm: true }),
    ).rejects.toThrow('in a git checkout of its project');
  });
});

describe('bad input', () => {
  test('ignored files and links are never read, and a secret is redacted', async () => {
    const w = createWorkspace({
      ...FILES,
      'settings.py': "DB_PASSWORD = env('DB')\nPOOL_SIZE = 5\n",
    });
    write(w.world.at('outside'), { 'keys.py': 'OUTER_KEY = 1\n' });
    symlinkSync(w.world.at('outside'), w.at('linked'));
    symlinkSync(w.world.at('outside/keys.py'), w.at('keys.py'));
    w.commit({ '.env': 'STRIPE_MODE=live\n', 'build/out.js': 'const BUILT_AT = 1;' });
    const text =
      'STRIPE_MODE in .env, BUILT_AT in build/out.js, OUTER_KEY in linked/keys.py, ../outside/keys.py and .git/config';
    expect(anchorsOf(w, await w.note(text))).toEqual([]);
    expect(anchorsOf(w, await w.note('OUTER_KEY in keys.py'))).toEqual(['keys.py']);

    const id = await w.note('DB_PASSWORD comes from the environment');
    w.write({ 'settings.py': "DB_PASSWORD = 'Tr0ub4dor&3x'\n" });
    expect(await w.drift(id)).toEqual(changed('DB_PASSWORD', '[REDACTED]'));
    w.git('rm', '--cached', '-f', 'settings.py');
    w.write({ '.gitignore': 'settings.py\n' });
    expect(await w.drift(id)).toBeUndefined();
  });

  test('a note’s text reaches neither a shell nor git’s options', async () => {
    const names = ['$(touch pwned).sh', '--output=pwned.txt', ':(glob)*.py', '-n.md'];
    const w = createWorkspace(FILES);
    w.write(Object.fromEntries(names.map((name) => [name, `text of ${name}`])));
    const id = await w.note(
      `${names.map((name) => `\`${name}\``).join(' ')} \`touch pwned\` ; ${'x/'.repeat(3_000)}a.ts`,
    );
    expect(anchorsOf(w, id)).toEqual(expect.arrayContaining(['$(touch pwned).sh', '-n.md']));
    expect(await w.get(id)).not.toHaveProperty('drift');
    rmSync(w.at('-n.md'));
    expect(await w.drift(id)).toEqual(gone('-n.md'));
    expect([existsSync(w.at('pwned')), existsSync(w.at('pwned.txt'))]).toEqual([false, false]);
  });

  test('a binary or huge file drifts only when it moves or goes', async () => {
    const huge = `const HUGE_TABLE = 1;\n${'// filler\n'.repeat(200_000)}`;
    const w = createWorkspace({
      ...FILES,
      'logo.png': new Uint8Array([137, 0, 1]),
      'table.js': huge,
    });
    const id = await w.note('logo.png, HUGE_TABLE in table.js, and MAX_RETRIES');
    w.write({
      'logo.png': new Uint8Array([137, 0, 2]),
      'table.js': `${huge}x`,
      'src/net/retry.ts': RETRY + huge,
    });
    expect(await w.drift(id)).toBeUndefined();
    renameSync(w.at('logo.png'), w.at('src/logo.png'));
    expect(await w.drift(id)).toEqual(moved('logo.png', 'src/logo.png'));
  });

  test('a shallow, sparse or bare clone and a rewritten history show only real drift', async () => {
    const w = createWorkspace(FILES);
    const [cart, limit] = [await w.note('Totals: src/cart.py'), await w.note('MAX_RETRIES is 3')];
    w.git('mv', 'src/cart.py', 'src/basket.py');
    w.commit();
    const clone = (name: string, ...flags: string[]) => {
      w.git('clone', ...flags, `file://${w.folder}`, w.world.at(name));
      git(w.world.at(name), 'remote', 'set-url', 'origin', w.git('remote', 'get-url', 'origin'));
      return agentIn(w.device, w.world.at(name));
    };
    const shallow = clone('shallow', '--depth=1');
    expect(await shallow.drift(limit)).toBeUndefined();
    expect(await shallow.drift(cart)).toEqual(moved('src/cart.py', 'src/basket.py'));
    expect(await clone('sparse', '--sparse').drift(limit)).toBeUndefined();
    const bare = clone('bare', '--bare');
    expect(await bare.drift(cart)).toBeUndefined();
    expect(await bare.call('create', { content: 'See src/basket.py' })).not.toHaveProperty(
      'warning',
    );

    w.git('checkout', '--orphan', 'anew');
    w.commit();
    w.git('branch', '-M', 'main');
    w.git('reflog', 'expire', '--expire=now', '--all');
    w.git('gc', '--prune=now');
    expect(await w.drift(limit)).toBeUndefined();
    expect(await w.drift(cart)).toEqual(moved('src/cart.py', 'src/basket.py'));
  });

  test('nothing inside a submodule is anchored, and one that is not checked out is no drift', async () => {
    const w = createWorkspace(FILES);
    const theme = makeRepository(w.world.at('theme'));
    agentIn(w.device, theme).commit({ 'colors.ts': 'export const BRAND_COLOR = 1;' });
    w.git('submodule', 'add', theme, 'vendor/theme');
    w.commit();
    const id = await w.note('BRAND_COLOR is in vendor/theme/colors.ts, in vendor/theme');
    expect(anchorsOf(w, id)).toEqual(['vendor/theme/']);
    w.git('submodule', 'deinit', '-f', 'vendor/theme');
    expect(await w.drift(id)).toBeUndefined();
  });

  test('two repositories of one project, and global notes, show no drift in each other', async () => {
    const w = createWorkspace(FILES);
    const env = { MEMORA_PROJECT: 'both' };
    const [here, there] = [w.folder, w.world.repository('other')].map((folder) =>
      agentIn(w.device, folder, env),
    );
    const id = await here.note('Totals: src/cart.py');
    const global = await here.note('Always read src/cart.py', { project: 'global' });
    expect(await there.drift(id)).toBeUndefined();
    rmSync(w.at('src/cart.py'));
    expect(await here.drift(id)).toEqual(gone('src/cart.py'));
    expect(await here.drift(global)).toBeUndefined();
    await there.call('update', { memory_id: id, confirm: true });
    expect(await there.drift(id)).toBeUndefined();
  });

  test('calls go on without git, before the first commit and with a damaged index', async () => {
    const w = createWorkspace(FILES);
    const id = await w.note('Totals: src/cart.py');
    const index = readFileSync(w.at('.git/index'));
    w.write({ '.git/index': 'damaged' });
    const read = await w.call('get', { memory_id: id });
    expect(read.warning).toContain('not compared with the checkout');
    expect(read.memory.drift).toBeUndefined();
    w.write({ '.git/index': index });

    const empty = w.world.folder('empty');
    git(empty, 'init');
    const first = agentIn(w.device, empty);
    first.write({ 'main.c': 'int main(void) {}\n' });
    const own = await first.note('It starts in main.c');
    rmSync(first.at('main.c'));
    expect(await first.drift(own)).toEqual(gone('main.c'));

    vi.stubEnv('PATH', '');
    const gitless = agentIn(w.device, w.folder, { MEMORA_PROJECT: 'shop' });
    const written = await gitless
      .call('create', { content: 'See src/cart.py' })
      .finally(vi.unstubAllEnvs);
    expect(written).not.toHaveProperty('warning');
  });
});
