/** The days, weeks, months and years that a query names. All in UTC, as `created_at` is. */
import { de, en, ja, ru, zh, type ParsedResult } from 'chrono-node';
import { DAY_MS } from '../shared/time';

export interface Span {
  start: number;
  /** Exclusive. */
  end: number;
  /** False for "in March", which in a text may be any year's. */
  hasYear: boolean;
}

const MAX_QUERY_CHARS = 500;
const MAX_SPANS = 3;

/** The first wins a tie, so that 03.04.2026 is in April. */
const PARSERS = [de, en, ru, ja, zh];

const WEEK = /week|woche|недел|[週周]/i;
const MONTH = /month|monat|месяц/i;
const YEAR = /year|jahr|год/i;
const PREVIOUS = /last|past|letzte|vergangen|vorig|прошл/i;
const UP_TO_NOW = /^(?:last|past|letzten) \w+ (?:days|weeks|months|tage|wochen|monate)/i;
const SINCE = /\b(?:since|seit)(?: dem)? $/i;
/** In notes about software these are durations, times of day, ratios and versions. */
const NO_DATE =
  /^(?:now|jetzt|сейчас|(?:for|after|within|in|für|innerhalb) .*|\d\d?[./-]\d+(?:[./-]\d\d?)?)$|hour|minute|second|stunde|sekunde/i;

export function monthName(month: number, locale: string, style: 'long' | 'short' = 'long'): string {
  return new Date(Date.UTC(2000, month)).toLocaleString(locale, { month: style, timeZone: 'UTC' });
}

let germanMonths: string[] | undefined;

/** `rest` is the query without its written-out dates, whose numbers would match any other date's. */
export function namedDates(query: string, now: number): { spans: Span[]; rest: string } {
  const text = spellOutMonths(query.slice(0, MAX_QUERY_CHARS));
  const length = (results: ParsedResult[]): number => results.map((r) => r.text).join('').length;
  const results = PARSERS.map((parser) =>
    parser.parse(text, { instant: new Date(now), timezone: 0 }).filter(namesDate),
  ).reduce((a, b) => (length(b) > length(a) ? b : a));
  const spans = results.map((result) =>
    spanOf(result, SINCE.test(text.slice(0, result.index)), now),
  );
  const year = Number(/\b(?:in|im Jahre?) (19\d\d|20\d\d)\b(?![-./]\d)/i.exec(text)?.[1]);
  if (year) spans.push({ start: Date.UTC(year, 0), end: Date.UTC(year + 1, 0), hasYear: true });
  const rest = results
    .filter((result) => /\d/.test(result.text))
    .reduce((left, result) => left.replace(result.text, ' '), query);
  return { spans: spans.slice(0, MAX_SPANS), rest };
}

/** Chrono reads neither "2026-03" nor a German month without a day. */
function spellOutMonths(text: string): string {
  const months = (germanMonths ??= Array.from({ length: 12 }, (_, at) => monthName(at, 'de')));
  return text
    .replace(
      /(?<![\w-])(20\d\d)-(0[1-9]|1[0-2])(?![\w-])/g,
      (_, year: string, month: string) => `${monthName(Number(month) - 1, 'en')} ${year}`,
    )
    .replace(/\b(im|seit) (\p{L}+)/giu, (whole, word: string, name: string) => {
      const month = months.findIndex((known) => known.toLowerCase() === name.toLowerCase());
      return month < 0 ? whole : `${/im/i.test(word) ? 'in' : 'since'} ${monthName(month, 'en')}`;
    });
}

function namesDate({ text, start }: ParsedResult): boolean {
  if (NO_DATE.test(text)) return false;
  if (start.isCertain('month') || start.isCertain('year')) return true;
  // "On Sunday" is as often every Sunday.
  return start.isCertain('weekday') ? PREVIOUS.test(text) : WEEK.test(text);
}

function spanOf(
  { text, start: first, end: last }: ParsedResult,
  since: boolean,
  now: number,
): Span {
  const hasYear = first.isCertain('year') || !first.isCertain('month');
  const [month, day] = [first.get('month')! - 1, first.get('day')!];
  // A question is about the past, while Chrono takes the nearest year.
  const shift = !hasYear && Date.UTC(first.get('year')!, month, day) > now ? 1 : 0;
  const year = first.get('year')! - shift;
  const date = Date.UTC(year, month, day);

  let [start, end] = [date, date + DAY_MS];
  if (UP_TO_NOW.test(text)) end = now + 1;
  else if (first.isCertain('weekday') && !first.isCertain('month')) end = date + DAY_MS;
  else if (WEEK.test(text)) {
    // Chrono puts "this week" on the Sunday before.
    const inside = first.isCertain('day') ? date : now;
    start = inside - (inside % DAY_MS) - ((new Date(inside).getUTCDay() + 6) % 7) * DAY_MS;
    end = start + 7 * DAY_MS;
  } else if (YEAR.test(text)) [start, end] = [Date.UTC(year, 0), Date.UTC(year + 1, 0)];
  else if (MONTH.test(text) || !first.isCertain('day'))
    [start, end] = [Date.UTC(year, month), Date.UTC(year, month + 1)];

  if (last) {
    const [lastYear, lastMonth] = [last.get('year')! - shift, last.get('month')! - 1];
    end = last.isCertain('day')
      ? Date.UTC(lastYear, lastMonth, last.get('day')! + 1)
      : Date.UTC(lastYear, lastMonth + 1);
  }
  return { start, end: since ? Math.max(end, now + 1) : end, hasYear };
}
