import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { bodyOf, cutDocument } from '../../../src/lib/features/documents/fragments';

const cut = (text: string) =>
  cutDocument(text, 'doc').fragments.map(({ kind, content, metadata }) => [
    kind,
    metadata.section_heading,
    bodyOf(content),
  ]);

const PLAN = `---
status: accepted
---
# Sessions

Intro text.

## Options

| Store | Notes | Confidence |
|---|---|---|
| Redis | a \\| b | high |
| Postgres | | low |

## Steps

1. Add the table
2. Move the reads
   - behind a flag

## Offene Fragen

Before the list.

- Who pays?
- What about logout?

## Links

- [RFC 6265](https://example.org/rfc) - cookies
- https://example.org/b

## Code

\`\`\`sh
# not a heading
| a | b |
\`\`\`
`;

describe('fragments', () => {
  test('each kind of block becomes its kind of fragment', () => {
    expect(cut(PLAN)).toEqual([
      ['section_chunk', '', '---\nstatus: accepted\n---'],
      ['section_chunk', 'Sessions', 'Sessions\n\nIntro text.'],
      ['claim', 'Options', 'Store: Redis\nNotes: a | b\nConfidence: high'],
      ['claim', 'Options', 'Store: Postgres\nConfidence: low'],
      ['plan_item', 'Steps', 'Plan item 1: Add the table'],
      ['plan_item', 'Steps', 'Plan item 2: Move the reads\n- behind a flag'],
      ['section_chunk', 'Offene Fragen', 'Offene Fragen\n\nBefore the list.'],
      ['risk', 'Offene Fragen', 'Who pays?'],
      ['risk', 'Offene Fragen', 'What about logout?'],
      [
        'reference',
        'Links',
        'Reference: RFC 6265\nURL: https://example.org/rfc\nRelevance: cookies',
      ],
      ['reference', 'Links', 'Reference: https://example.org/b\nURL: https://example.org/b'],
      ['section_chunk', 'Code', 'Code\n\n```sh\n# not a heading\n| a | b |\n```'],
    ]);
  });

  test.each<[string, (text: string) => string]>([
    ['CRLF', (text) => text.replaceAll('\n', '\r\n')],
    ['CR', (text) => text.replaceAll('\n', '\r')],
    ['a BOM', (text) => `\ufeff${text}`],
    ['1) lists', (text) => text.replace(/^(\d)\./gm, '$1)')],
    ['1. 1. lists', (text) => text.replace(/^\d\./gm, '1.')],
    ['tabs', (text) => text.replace(/^(\d\.|-) /gm, '$1\t').replace('   -', '\t-')],
    [
      'setext headings',
      (text) => text.replace(/^## (.*)/gm, '$1\n---').replace('# Sessions', 'Sessions\n==='),
    ],
    ['no-break spaces', (text) => text.replace(/^(##|-|\d\.) /gm, '$1\u00a0')],
    ['closed headings', (text) => text.replace(/^## .*/gm, '$& ##')],
    ['rows without outer pipes', (text) => text.replace(/^\| ((?:Store|Redis).*) \|$/gm, '$1')],
    ['trailing spaces', (text) => text.replaceAll('\n', '  \n')],
  ])('%s gives the same fragments', (_, change) => {
    expect(cut(change(PLAN))).toEqual(cut(PLAN));
  });

  test.each([
    ['Risks and mitigations', 'risk'],
    ['Projektrisiken', 'risk'],
    ['Open points', 'risk'],
    ['OpenAPI', 'section_chunk'],
    ['Open source licences', 'section_chunk'],
    ['Asterisk', 'section_chunk'],
  ])('a list under "%s" is of the kind %s', (heading, kind) => {
    expect(cut(`## ${heading}\n\n- one\n- two`)[0][0]).toBe(kind);
  });

  test('a secret that only its column names leaves the original too', () => {
    const table = (cell: string) => `| User | Password |\r\n|-|-|\r\n| ada | ${cell} |\r\n`;
    const { text, fragments, secrets } = cutDocument(table('hunter2x'), 'doc');
    expect(text).toBe(table('[REDACTED]'));
    expect(fragments[0].content).toContain('Password: [REDACTED]');
    expect(secrets).toEqual(['Password in plaintext']);
  });

  test.each([
    ['Use a pool, e.g. PgBouncer, for that! ', 'for that!'],
    ['会话保存在数据库里面。', '里面。'],
  ])('a long paragraph of "%s" is cut between sentences', (sentence, end) => {
    const ends = cut(sentence.repeat(400)).map(([, , body]) => String(body).slice(-end.length));
    expect(ends.length).toBeGreaterThan(2);
    expect(new Set(ends)).toEqual(new Set([end]));
  });

  test('past the limit of fragments, neighbours share one', () => {
    const steps = Array.from({ length: 10_001 }, (_, index) => `1. s${index}`);
    const { fragments, crowded } = cutDocument(`# Plan\n${steps.join('\n')}`, 'doc');
    expect(crowded).toBe(true);
    expect(fragments.length).toBeLessThan(200);
    expect(fragments.flatMap(({ content }) => content.match(/s\d+/g))).toEqual(
      steps.map((step) => step.slice(3)),
    );
  });

  test('quotes that never come to a blank line are read whole', () => {
    const text = '> # a\nb\n'.repeat(20_000);
    expect(cut(text).join().match(/> # a/g)).toHaveLength(20_000);
  });

  test('deep nesting is refused by its line, except in a code fence', () => {
    const deep = `${'> '.repeat(101)}x`;
    expect(() => cut(`Text\n\n${deep}`)).toThrow(/line 3 is nested more than 100/);
    const indented = Array.from({ length: 120 }, (_, depth) => `${'  '.repeat(depth)}- x`);
    expect(() => cut(indented.join('\n'))).toThrow(/line 101 is nested/);
    expect(cut(`\`\`\`\n${deep}\n\`\`\``)).toHaveLength(1);
  });
});

/** Each `@` becomes a word of its own, so that a lost one is noticed. */
const LINES = [
  ...[
    '',
    '',
    '',
    '@ @',
    '@ *@* `@`',
    '# @',
    '## @ risks',
    '### [@](http://x.org/@)',
    '#',
    '===',
    '---',
  ],
  ...[
    '- @',
    '-',
    '* [ ] @',
    '  - @',
    '    @',
    '\t@',
    '1. @',
    '2) @',
    '   @',
    '> @',
    '> - @',
    '> # @',
  ],
  ...['| @ | @ |', '|---|---|', '| @ | @ |\n|-|-|', '| | @ | @ |', '@ \\| @ |', '| | |'],
  ...['```@', '```', '~~~', '<div>@', '<!-- @', '@ -->', '[@]: http://x.org/@ "@"', '[^@]: @'],
  ...['- [@](http://x.org/@ "@") - @', '- <http://x.org/@> @', '- @ ![@](@.png)', '@ 😀 ü 中'],
  `${'long '.repeat(900)}@ | @`,
  `## ${'long '.repeat(40)}@`,
];

const numbered = (text: string) => {
  let count = 0;
  return text.replaceAll('@', () => `w${count++}w`);
};

describe('properties', () => {
  test('no word of a document is missing from its fragments', () => {
    fc.assert(
      fc.property(
        fc.array(fc.constantFrom(...LINES), { maxLength: 40, size: 'max' }),
        fc.constantFrom('\n', '\r\n'),
        (lines, ending) => {
          const original = numbered(lines.join(ending));
          const { text, fragments } = cutDocument(original, 'doc');
          const kept = fragments.map(({ content }) => content).join('\n');
          expect(text).toBe(original);
          expect(original.match(/w\d+w/g)?.filter((word) => !kept.includes(word)) ?? []).toEqual(
            [],
          );
        },
      ),
      { numRuns: 200 },
    );
  });
});
