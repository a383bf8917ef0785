import { expect, test } from 'vitest';
import { textOf, without } from '../../../src/lib/text/spans';
import { clausesIn, sentences, statementsIn } from '../../../src/lib/text/statements';

test.each([
  ['It runs at 02:00. See `a.B. C` first.', ['It runs at 02:00.', 'See `a.B. C` first.']],
  [
    'Use a queue, e.g. SQS. Not Redis (it is full. Really).',
    ['Use a queue, e.g. SQS.', 'Not Redis (it is full. Really).'],
  ],
  ['Rules:\r\n- No mocks\r\n  2. [x] Sign commits', ['Rules:', 'No mocks', 'Sign commits']],
  ['| web | 8080. Or 81 |\n| api | 9090 |', ['| web | 8080. Or 81 |', '| api | 9090 |']],
  [
    'Run:\n```sh\nmake. Go\nmake test\n```\nDone.',
    ['Run:', '```sh\nmake. Go\nmake test\n```', 'Done.'],
  ],
  ['port: 80\nhost: db', ['port: 80', 'host: db']],
  ['```make``` builds it.\nTests are slow.', ['```make``` builds it.', 'Tests are slow.']],
  [
    'An editor has wrapped this long sentence at some column or\nother. So be it.',
    ['An editor has wrapped this long sentence at some column or\nother.', 'So be it.'],
  ],
  ['会话存储在 Redis 中。端口是 80。', ['会话存储在 Redis 中。', '端口是 80。']],
  ['>>>', ['>>>']],
  [' \n', []],
])('the statements of %j', (text, expected) => {
  expect(sentences(text)).toEqual(expected);
});

test.each([
  [
    'Carts are kept in Redis with a 30 minute TTL.',
    ['Carts are kept in Redis', 'with a 30 minute TTL.'],
  ],
  ['We use Redis, because it is there.', ['We use Redis,', 'because it is there.']],
  ['bumped pool to 8. worker still flaky', ['bumped pool to 8.', 'worker still flaky']],
  [
    'Dates are formatted with Moment, and prices go through Intl.',
    ['Dates are formatted with Moment,', 'and prices go through Intl.'],
  ],
  [
    'We forecast per store and category, and retrain it weekly.',
    ['We forecast per store and category,', 'and retrain it weekly.'],
  ],
  ['The app is bundled with webpack 5.', ['The app is bundled with webpack 5.']],
  ['The shop is in English and Welsh only.', ['The shop is in English and Welsh only.']],
  ['The disk was full, and so we moved it.', ['The disk was full,', 'and so we moved it.']],
  ['Retries: three and no more', ['Retries: three and no more']],
  ['Always run `make a, b and c d e` first', ['Always run `make a, b and c d e` first']],
])('the clauses of %j', (text, expected) => {
  const clauses = statementsIn(text).flatMap((statement) => clausesIn(text, statement));
  expect(clauses.map((clause) => textOf(text, clause))).toEqual(expected);
});

test('neighbouring holes leave one gap', () => {
  const text = 'One. Two. Three. Four.';
  const [one, two, three, four] = statementsIn(text);
  expect(without(text, [three, two])).toBe('One. … Four.');
  expect(without(text, [one, four])).toBe('… Two. Three. …');
});
