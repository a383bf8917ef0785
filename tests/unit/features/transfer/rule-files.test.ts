import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { ruleFilesIn } from '../../../../bridge/transfer/rule-files';
import { scopeOf } from '../../../../src/lib/shared/rule-files';
import { describeSummary } from '../../../../src/lib/shared/transfer';
import { createDisk } from '../../../support/files';
import { write } from '../../../support/git';
import { createReplica } from '../../../support/replica';
import { bring, textsOf } from '../../../support/transfer';

const pathsIn = async (root: string) => (await ruleFilesIn(root)).map(({ path }) => path).sort();

describe('finding', () => {
  test('all that the clients read is found with its scope, and nothing of tools or other checkouts', async () => {
    const disk = createDisk();
    const scopes = {
      '.claude/CLAUDE.md': [],
      '.claude/rules/a b/style.md': [],
      '.cursorrules': [],
      '.github/copilot-instructions.md': [],
      '.github/workflows/AGENTS.md': ['.github/workflows/'],
      '--help/AGENTS.override.md': ['--help/'],
      'CLAUDE.local.md': [],
      'GEMINI.md': [],
      'web/.cursor/rules/all.mdc': ['web/'],
    };
    const others = ['vendor/x', '.venv', 'node_modules/x', 'build', '.claude/worktrees/x'];
    const shop = disk.repository('shop', {
      ...Object.fromEntries(Object.keys(scopes).map((path) => [path, '- A rule'])),
      ...Object.fromEntries(others.map((folder) => [`${folder}/CLAUDE.md`, '- Not ours'])),
      '.claude/worktrees/x/.git': 'gitdir: elsewhere',
      '.gitignore': 'build/\nCLAUDE.local.md\n.cursor\n',
      'docs/agents.md': 'A document.',
    });
    const found = await ruleFilesIn(shop);
    expect(Object.fromEntries(found.map(({ path, scope }) => [path, scope]))).toEqual(scopes);
  });

  test.each([
    ['globs: *.sql, db/**\nalwaysApply: false', ['*.sql', 'db/**']],
    ['globs: ["**/*.{ts,tsx}", "app/[id]/*"]', ['**/*.{ts,tsx}', 'app/[id]/*']],
    ['paths:\n  - "src/**" # the code\n  - lib/**\ndescription: x', ['lib/**', 'src/**']],
    ['paths:\r\n- src/**\r\n', ['src/**']],
    ['paths: [\n  "a/**",\n  "b/**"\n]', ['a/**', 'b/**']],
    ["applyTo: '**/*.go,**/go.mod'", ['**/*.go', '**/go.mod']],
    ['applyTo: "**"', []],
    ['globs: *.sql\nalwaysApply: true', []],
    ['globs: \ndescription: x', []],
  ])('the front matter %j gives %j', (front, scope) => {
    expect(scopeOf('.cursor/rules/x.mdc', `---\n${front}\n---\n- A rule`)).toEqual(scope);
  });

  test('includes go four hops and end in a cycle, and are inert in code', async () => {
    const shop = createDisk().repository('shop', {
      'CLAUDE.md':
        'See @docs/1_a_.md, and @docs/a\\ b.md.\n\n`@no.md`\n\n```\n@no.md\n```\nme@no.md',
      'docs/1_a_.md': '@../CLAUDE.md @2.md',
      'docs/2.md': '- @./3.md',
      'docs/3.md': '@4.md',
      'docs/4.md': '@5.md',
      'docs/5.md': 'Too far',
      'docs/a b.md': 'Text',
      'no.md': 'Text',
    });
    const docs = ['1_a_', '2', '3', '4', 'a b'].map((name) => `docs/${name}.md`);
    expect(await pathsIn(shop)).toEqual(['CLAUDE.md', ...docs]);
  });

  test('an include of Cursor may start at the top', async () => {
    const files = {
      '.cursor/rules/review.mdc': 'Follow @docs/review.md',
      'docs/review.md': 'Text',
    };
    expect(await pathsIn(createDisk().repository('shop', files))).toEqual(Object.keys(files));
  });

  test('no include or link reaches outside the repository, or into what git ignores', async () => {
    const disk = createDisk();
    const outside = join(write(disk.folder('out'), { 'private.md': '- Private' }), 'private.md');
    const shop = disk.repository('shop', {
      'CLAUDE.md': `@../out/private.md\n@${outside}\n@link.md\n@.env\n@mine.md\n@local.md\n\n- Ours`,
      '.env': 'Private',
      'mine.md': '- Private',
      'local.md': '- Private',
      '.gitignore': '.env\nmine.md',
      '.git/info/exclude': 'local.md',
    });
    symlinkSync(outside, join(shop, 'link.md'));
    symlinkSync('.env', join(shop, 'AGENTS.md'));
    const device = disk.device();
    const { notes } = await device.command(shop);
    expect(await device.texts(shop)).toEqual(['Ours']);
    expect(notes.map(({ message }) => /outside|ignores|not Markdown/.exec(message)?.[0])).toEqual([
      ...['not Markdown', 'outside', 'outside', 'outside', 'outside', 'ignores', 'ignores'],
    ]);
  });

  test('without git, what it would ignore is still left out', async () => {
    const files = { 'CLAUDE.md': '@mine.md', 'mine.md': 'Text', '.git/info/exclude': 'mine.md' };
    const shop = createDisk().repository('shop', files);
    vi.stubEnv('PATH', '');
    onTestFinished(() => void vi.unstubAllEnvs());
    expect(await pathsIn(shop)).toEqual(['CLAUDE.md']);
  });

  test('a binary or huge rule file is named, and the others come in', async () => {
    const disk = createDisk();
    const shop = disk.repository('shop', {
      'AGENTS.md': Buffer.from([0, 1, 2]),
      'CLAUDE.md': '- Use pnpm.',
      'GEMINI.md': 'x'.repeat(9_000_000),
    });
    const { problems, added } = await disk.device().command(shop);
    expect([added, ...problems.map(({ file }) => file)]).toEqual([1, 'AGENTS.md', 'GEMINI.md']);
  });
});

describe('reading', () => {
  const LONG = `Never do these things. ${'They have broken the release before. '.repeat(6)}For example:`;
  test.each([
    [
      'Never do any of the following:\n\n- Push to main',
      ['Never do any of the following: Push to main'],
    ],
    ['Never do this\n- Push to main', ['Never do this: Push to main']],
    [
      'Never do any of the following.\n\n- Push to main',
      ['Never do any of the following.', 'Never do any of the following: Push to main'],
    ],
    [
      'Never do this. It breaks CI.\n\n- Push to main',
      ['Never do this. It breaks CI.', 'Never do this. It breaks CI: Push to main'],
    ],
    ['# Never do this\n\n- Push to main', ['Never do this: Push to main']],
    ['Never:\n\n- Push to main\n\n* Rebase main', ['Never: Push to main', 'Never: Rebase main']],
    ['Never use:\n- @ts-ignore', ['Never use: @ts-ignore']],
    ['Never run.\n\n| Command |\n| - |\n| rm |', ['Never run.', 'Never run: Command: rm']],
    [`${LONG}\n\n- Push to main\n- Rebase main`, [`${LONG}\n- Push to main\n- Rebase main`]],
  ])('an item keeps its lead-in: %j', async (text, facts) => {
    const r = createReplica();
    await bring(r, { 'CLAUDE.md': text });
    expect(await textsOf(r)).toEqual(facts);
  });

  test.each(['command', 'drop'] as const)(
    'by %s, each rule knows its file, line and scope, and other scopes are no conflict',
    async (way) => {
      const disk = createDisk();
      const shop = disk.repository('shop', {
        'CLAUDE.md': '@AGENTS.md',
        'AGENTS.md': '## Tests\n\nRun the tests with make.',
        'web/CLAUDE.md': 'Run the tests with vitest.\n\n@../docs/web.md',
        'docs/web.md': '| Part | Owner |\n| - | - |\n| Cart | Web team |',
        'api/CLAUDE.md': 'Run the tests with pytest.',
        '.cursorrules': 'Sign every commit.',
        '.cursor/rules/sql.mdc': '---\nglobs: *.sql, db/**\n---\n- Name every constraint.',
        'vendor/CLAUDE.md': 'Not ours.',
        '.venv/README.md': 'Not ours.',
        'dist/README.md': 'Not ours.',
        '.gitignore': 'dist',
      });
      const device = disk.device();
      device.models.rule('Run the tests', 'Run the tests', 'contradiction');
      for (const dryRun of [true, false]) {
        const summary = await device[way](shop, { dryRun });
        expect(summary).toMatchObject({ added: 6, documents: 0, conflicts: [], notes: [] });
      }
      expect(await device.texts(shop)).toEqual([
        'In *.sql, db/**: Name every constraint.',
        'In api/: Run the tests with pytest.',
        'In web/: Part: Cart; Owner: Web team',
        'In web/: Run the tests with vitest.',
        'Sign every commit.',
        'Tests: Run the tests with make.',
      ]);
      expect(await device.memory(shop, 'Cart')).toMatchObject({
        project: 'shop',
        metadata: { rule_file: 'docs/web.md', source_line: 3, applies_to: ['web/'] },
      });
    },
  );

  test('a link to a rule file is that file', async () => {
    const disk = createDisk();
    const shop = disk.repository('shop', { 'AGENTS.md': '- Use pnpm.' });
    symlinkSync('AGENTS.md', join(shop, 'CLAUDE.md'));
    const device = disk.device();
    expect(await device.command(join(shop, 'CLAUDE.md'))).toMatchObject({ added: 1 });
    expect(await device.command(shop)).toMatchObject({ added: 0, known: 1, duplicates: 0 });
  });

  test.each([
    ['English', '- We indent with tabs\n- We now indent with spaces\n- Indent them'],
    ['Russian', '- Отступы делаем табами\n- Отступы делаем пробелами\n- Отступы важны'],
  ])('the lines of one file in %s are never judged against each other', async (_, text) => {
    const r = createReplica();
    r.models.rule('', '', 'update');
    for (const dryRun of [true, false])
      expect(await bring(r, { 'CLAUDE.md': text }, { dryRun })).toMatchObject({ added: 3 });
    expect(r.models.judged).toEqual([]);
    await r.call('detect_supersessions', { dry_run: false, min_similarity: 0.1, project: '*' });
    expect(await r.listed()).toHaveLength(3);
    expect((await r.call('review')).total).toBe(0);
  });

  test('of two files, the judge reads only the rules that speak of one thing, under any headings', async () => {
    const r = createReplica();
    const heading = '## 1. How we write and test the code of this shop\n';
    const files = {
      'AGENTS.md': `${heading}- Sign every commit.\n- Never deploy on Fridays.\n## Looks\n- Indent with tabs.`,
      'CLAUDE.md': `${heading}- Prefer small functions.\n- Indent with spaces.\n- Log in English.`,
    };
    for (const dryRun of [true, false]) {
      await bring(r, files, { dryRun });
      expect(r.models.judged.splice(0)).toEqual([
        { stored: 'Indent with tabs.', fact: 'Indent with spaces.' },
      ]);
    }
  });

  test.each(['contradiction', 'update'] as const)(
    'an apparent %s between two files retires nothing, and the summary names both lines',
    async (label) => {
      const disk = createDisk();
      const shop = disk.repository('shop', {
        'AGENTS.md': '- Sign every commit.\n- We indent with tabs.',
        'CLAUDE.md': 'We now indent with spaces.',
      });
      const device = disk.device();
      device.models.rule('with tabs', 'with spaces', label);
      for (const dryRun of [true, false]) {
        expect(describeSummary(await device.command(shop, { dryRun })).join('\n')).toMatch(
          /spaces\." \(CLAUDE\.md:1\) may \w+ .*tabs\." \(AGENTS\.md:2\)/,
        );
      }
      expect([(await device.texts(shop)).length, await device.reviews()]).toEqual([3, 1]);
    },
  );
});
