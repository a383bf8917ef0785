import { expect, test } from 'vitest';
import { kindOf, statementsOf } from '../../../src/lib/model/kind-of';
import { rejectionsOf, withProblem } from '../../../src/lib/model/rejection';

const note = (content: string, more = {}) => ({ content, tags: [], metadata: {}, ...more });

test.each([
  ['fact', 'Unsigned webhooks are rejected with a 403.'],
  ['fact', 'The session cookie never expires.'],
  ['fact', 'The import failed because the disk was full.'],
  ['fact', 'Spent the morning on image memory. Swapped ImageMagick for libvips.'],
  ['fact', 'Сессии хранятся в Postgres.'],
  ['rule', 'Squash your commits before merging.'],
  ['rule', 'Änderungen am Schema müssen immer reviewt werden.'],
  ['decision', 'We went with Caddy because it renews certificates itself.'],
  ['status', 'Halfway through the port to Vue 3, the settings page is next.'],
  ['rejection', 'Took the retry wrapper off the tax client again. It filed two returns twice.'],
  ['rejection', 'Raising the pool size did not fix the timeouts.'],
])('a %s by its wording: %s', (kind, content) => {
  expect(kindOf(note(content))).toBe(kind);
});

test('each statement has its own kind, and an outdated one is gone', () => {
  const content = 'Originals go to the cold bucket. Never resize in a handler. Tiles are cached.';
  const outdated = [{ text: 'Tiles are cached.', start: content.indexOf('Tiles'), by: 'b' }];
  expect(statementsOf(note(content, { outdated })).map(({ kind }) => kind)).toEqual([
    'fact',
    'rule',
  ]);
});

test.each([
  [
    'The report page is slow. Tried a read replica. It showed old balances, so we removed it.',
    {
      problem: 'The report page is slow.',
      tried: 'Tried a read replica.',
      why: 'It showed old balances, so we removed it.',
    },
  ],
  [
    'We tried a CDN to cut latency in Asia. It cached private pages. Invoices are numbered per year.',
    { problem: 'cut latency in Asia.', why: 'It cached private pages.' },
  ],
  [
    withProblem(['Polling every second. It tripled the load.'], 'Updates are late.\nNever mind.')
      .texts[0],
    { problem: 'Problem: Updates are late. Never mind.', why: 'It tripled the load.' },
  ],
])('the parts of “%s”', (content, parts) => {
  expect(rejectionsOf(note(content, { metadata: { kind: 'rejection' } }))).toMatchObject([parts]);
});

test('a list of rejections gives one for each', () => {
  const content =
    '- Tried Bun, but sharp crashed.\n- We rejected Deno because it lacks our driver.';
  expect(rejectionsOf(note(content))).toHaveLength(2);
});
