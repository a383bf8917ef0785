import { expect, test } from 'vitest';
import { importFiles } from '../../../../src/lib/protocol/transfer';
import { createReplica } from '../../../support/replica';
import {
  bring,
  callsOn,
  filesOf,
  memoriesOf,
  textsOf,
  transactionCount,
} from '../../../support/transfer';

const CLEAN = `# Shop

This file provides guidance to Claude Code (claude.ai/code) when working with code in this repository.

## Staging

- The café’s database is on port 5433,
  and costs 5 €.
- Never commit:
  - build output
  - log files

## Notes

1. Prefer small commits.
2. Write tests first.

Run the tests with:

\`\`\`sh
# not a heading
npm test
\`\`\`

<!-- a comment -->

## Release steps

1. Bump the version
2. Push the tag

## Owners

| Area | Owner | Note |
| --- | --- | --- |
| a \\| b | Ada | |
`;

const FACTS = [
  'Staging: The café’s database is on port 5433, and costs 5 €.',
  'Staging > Never commit: build output',
  'Staging > Never commit: log files',
  'Prefer small commits.',
  'Write tests first.',
  'Run the tests with:\n```sh\n# not a heading\nnpm test\n```',
  'Release steps:\n1. Bump the version\n2. Push the tag',
  'Owners: Area: a | b; Owner: Ada',
];

const utf16 = (text: string) => Buffer.from(text, 'utf16le');

test.each([
  ['clean', CLEAN],
  ['CRLF', CLEAN.replaceAll('\n', '\r\n')],
  ['trailing spaces', CLEAN.replaceAll('\n', ' \n')],
  ['a BOM', `\ufeff${CLEAN}`],
  ['UTF-16', utf16(`\ufeff${CLEAN}`)],
  ['big-endian UTF-16', utf16(`\ufeff${CLEAN}`).swap16()],
  ['tabs', CLEAN.replace(/^ {2}/gm, '\t').replace(/^(\t?-|\d\.) /gm, '$1\t')],
  ['no-break spaces', CLEAN.replace(/^(##|-|\d\.) /gm, '$1\u00a0')],
  ['1) lists', CLEAN.replace(/^(\d)\./gm, '$1)')],
  ['pasted bullets', CLEAN.replace(/^( *)- /gm, '$1• ')],
  ['setext headings', CLEAN.replace('# Shop', 'Shop\n===').replace(/^## (.*)/gm, '$1\n---')],
])('a memory file gives the same facts with %s', async (_, file) => {
  const r = createReplica();
  expect((await bring(r, { 'shop/CLAUDE.md': file })).problems).toEqual([]);
  expect(await textsOf(r)).toEqual(FACTS);
});

test('a rule that is only a heading is kept, and code in a heading stays as it is', async () => {
  const r = createReplica();
  await bring(r, {
    'AGENTS.md':
      '## Git\n### Never push to main\n## Later\n## __init__ and **/*.py\n- Keep them short',
  });
  expect(await textsOf(r)).toEqual([
    'Git: Never push to main',
    '__init__ and **/*.py: Keep them short',
  ]);
});

test.each([
  ['Windows-1252', Buffer.from('- One\r- Größe two', 'latin1'), 'line 2'],
  ['mixed encodings', Buffer.from([...Buffer.from('- Größe\n- '), 0xf6]), 'line 2'],
  ['UTF-16 without a BOM', utf16('- One'), undefined],
])('a file in %s is refused, not guessed at', async (_, file, position) => {
  const r = createReplica();
  const [problem] = (await bring(r, { 'MEMORY.md': file })).problems;
  expect([problem.position, problem.message]).toEqual([
    position,
    expect.stringMatching(/save it as UTF-8/i),
  ]);
  expect(await textsOf(r)).toEqual([]);
});

test('a replacement character that the file really holds is kept', async () => {
  const r = createReplica();
  await bring(r, { 'MEMORY.md': '- Bad bytes show as \ufffd' });
  expect(await textsOf(r)).toEqual(['Bad bytes show as \ufffd']);
});

test('a bloated file comes out deduplicated with its conflicts, once, as its dry run said', async () => {
  const r = createReplica();
  r.models.rule('deploy on Fridays', 'Fridays we deploy', 'duplicate');
  r.models.rule('cache is Redis', 'cache is now Valkey', 'update');
  r.models.rule('indent with tabs', 'indent with spaces', 'contradiction');
  const file = {
    'MEMORY.md': `- We deploy on Fridays\n- The cache is Redis\n- We indent with tabs\n- we deploy on Fridays.
- On Fridays we deploy\n- The cache is now Valkey\n- We indent with spaces`,
  };
  const counts = { added: 5, duplicates: 2, superseded: 1, known: 0 };
  const conflict = {
    text: 'We indent with spaces',
    other_text: 'We indent with tabs',
    suspected: 'contradiction',
  };
  expect(await bring(r, file, { dryRun: true })).toMatchObject({
    ...counts,
    conflicts: [conflict],
  });
  expect(transactionCount(r)).toBe(0);
  expect(await bring(r, file)).toMatchObject({
    ...counts,
    conflicts: [{ ...conflict, id: 5, other_id: 3 }],
  });

  await r.call('delete', { memory_id: 3 });
  await r.call('update', { memory_id: 1, content: 'We deploy daily' });
  const before = transactionCount(r);
  expect(await bring(r, file)).toMatchObject({ added: 0, known: 6, conflicts: [] });
  expect(transactionCount(r)).toBe(before);
});

test('auto-memory keeps a reason with its fact, and drops index lines', async () => {
  const r = createReplica();
  await bring(r, {
    'memory/MEMORY.md':
      '# Memory Index\n- [Testing](feedback_testing.md) — no mocks\n- The user works in Zürich',
    'memory/feedback_testing.md': `---\nname: feedback_integration-tests\ndescription: Tests: no mocks\nmetadata:\n  type: feedback\n---\n
Use a real database.\n\n**Why:** Mocks hid a bad migration.\n\n**How to apply:** Start the container.`,
  });
  expect(await memoriesOf(r)).toMatchObject([
    { content: 'The user works in Zürich' },
    {
      content:
        'integration tests: Use a real database.\n**Why:** Mocks hid a bad migration.\n**How to apply:** Start the container.',
      metadata: { memory_type: 'feedback', description: 'Tests: no mocks' },
    },
  ]);
});

test('files go to their repository, or to a named project', async () => {
  const files = filesOf(
    { 'shop/AGENTS.md': '- Use pnpm', 'shop/docs/agents.md': '# Agents\n\nText.' },
    { name: 'shop', id: 'shop-000000', folder: '/shop' },
  );
  const projectsWith = async (project?: string) =>
    importFiles(callsOn(createReplica()), files, { project });
  expect(await projectsWith()).toMatchObject({
    added: 1,
    documents: 1,
    projects: ['shop'],
  });
  expect((await projectsWith('other')).projects).toEqual(['other']);
  await expect(projectsWith('not a name')).rejects.toThrow(/^project:/);
});

test('a document is stored once, and again when it has changed', async () => {
  const r = createReplica();
  const long = Array.from({ length: 50 }, (_, index) => `# Part ${index}\n\nText.\n`).join('\n');
  const files = {
    'adr/one.md': '# One\n\nText.\n',
    'adr/long.md': long,
    'adr/deep.md': `${'> '.repeat(200)}x`,
  };
  expect(await bring(r, files)).toMatchObject({
    documents: 2,
    problems: [{ file: 'adr/deep.md' }],
  });
  const again = { 'adr/one.md': '# One\n\nMore.\n', 'adr/long.md': long.replaceAll('\n', '\r\n') };
  expect(await bring(r, again)).toMatchObject({ documents: 1, known: 1 });
  expect(await r.call('get_document', { document_key: 'adr/one' })).toMatchObject({ version: 2 });
});

test('a secret that spans lines is redacted before the file is split', async () => {
  const r = createReplica();
  const key = `-----BEGIN RSA PRIVATE KEY-----\n\n${'MIIE'.repeat(16)}\n\n-----END RSA PRIVATE KEY-----`;
  const summary = await bring(r, { 'MEMORY.md': `The deploy key:\n\n${key}` });
  expect(summary.secrets_redacted).toEqual(['Private key']);
  expect(await textsOf(r)).toEqual(['The deploy key:\n[REDACTED]']);
});
