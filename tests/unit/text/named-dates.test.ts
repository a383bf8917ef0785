import { expect, it } from 'vitest';
import { namedDates } from '../../../src/lib/text/named-dates';

/** A Friday. */
const NOW = Date.parse('2026-03-20T11:00Z');

const day = (time: number) => new Date(time).toISOString().slice(0, 10);
const spans = (query: string) =>
  namedDates(query, NOW).spans.map(({ start, end }) => `${day(start)} ${day(end - 1)}`);

it.each([
  ['what broke yesterday', '2026-03-19 2026-03-19'],
  ['on 8 May, 2023', '2023-05-08 2023-05-08'],
  ['2025-12-31', '2025-12-31 2025-12-31'],
  ['in May', '2025-05-01 2025-05-31'],
  ['February 2024', '2024-02-01 2024-02-29'],
  ['costs in 2026-01', '2026-01-01 2026-01-31'],
  ['in 2023', '2023-01-01 2023-12-31'],
  ['this week', '2026-03-16 2026-03-22'],
  ['last week', '2026-03-09 2026-03-15'],
  ['last month', '2026-02-01 2026-02-28'],
  ['last year', '2025-01-01 2025-12-31'],
  ['last Tuesday', '2026-03-17 2026-03-17'],
  ['in the last 3 days', '2026-03-17 2026-03-20'],
  ['since January', '2026-01-01 2026-03-20'],
  ['March 3 to March 9', '2026-03-03 2026-03-09'],
  ['am 03.02.2026', '2026-02-03 2026-02-03'],
  ['im Oktober', '2025-10-01 2025-10-31'],
  ['letzte Woche', '2026-03-09 2026-03-15'],
  ['что решили вчера', '2026-03-19 2026-03-19'],
  ['昨日の決定', '2026-03-19 2026-03-19'],
])('reads "%s"', (query, span) => {
  expect(spans(query)).toEqual([span]);
});

it.each([
  'may I log salaries',
  'what runs on Sunday',
  'which port do we use now',
  'tokens expire after 30 days',
  'node 20.11.1',
  'a 1/2 split',
  'the job at 02:00',
  'so was ist das',
])('finds no date in "%s"', (query) => {
  expect(spans(query)).toEqual([]);
});
