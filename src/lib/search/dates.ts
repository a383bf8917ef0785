/** Favours the memories that were written at a time that the query names, or that mention it. */
import type { Keywords } from '../store/indexes/keywords';
import { allOf, writtenBefore, writtenSince } from '../store/queries/conditions';
import { anyWords, nearby, phrase, type Words } from '../store/queries/words';
import type { Snapshot } from '../store/state/snapshot';
import { indexTerms } from '../text/terms';
import { DAY_MS } from '../shared/time';
import { textsMatching } from './keywords';
import { monthName, type Span } from '../text/named-dates';
import type { Scope, Scores } from './scope';

/** Up to this length a span is looked for day by day, and beyond it month by month. */
const SHORT_SPAN_MS = 14 * DAY_MS;
const MAX_MONTHS = 12;

/** Things get written down a little later, and the user's day is not UTC's. */
const SLACK = { before: DAY_MS, after: 3 * DAY_MS };

/** From 0 to 1. A long span says less than a short one, and a near miss less than a match. */
export function dateScores(
  index: Keywords,
  snapshot: Snapshot,
  scope: Scope,
  spans: Span[],
): Scores {
  const scores: Scores = new Map();
  const give = (score: number, textIds: number[]): void => {
    for (const id of textIds) if (score > (scores.get(id) ?? 0)) scores.set(id, score);
  };
  const written = (start: number, end: number): number[] =>
    snapshot.pluck('textId', allOf(writtenSince(start), writtenBefore(end)));
  const mentioning = (forms: Words[]): number[] =>
    forms.length > 0 ? textsMatching(index, scope, anyWords(forms)) : [];

  for (const span of spans) {
    const { start, end } = span;
    if (end - start > SHORT_SPAN_MS) {
      give(0.5, [...written(start, end), ...mentioning(monthForms(span))]);
      continue;
    }
    give(1, [...written(start, end), ...mentioning(dayForms(span))]);
    const near = { ...span, start: start - SLACK.before, end: end + SLACK.after };
    give(0.5, [...written(near.start, near.end), ...mentioning(dayForms(near))]);
    // Without its year, the day may be that of another.
    if (span.hasYear) give(0.25, mentioning(dayForms({ ...span, hasYear: false })));
  }
  return scores;
}

const quote = (text: string): Words => phrase(indexTerms(text));
const twoDigits = (value: number): string => String(value).padStart(2, '0');

const namesByMonth: string[][] = [];

function namesOf(month: number): string[] {
  return (namesByMonth[month] ??= [
    monthName(month, 'en'),
    monthName(month, 'en', 'short'),
    monthName(month, 'de'),
  ]);
}

/** The ways in which people write each day of a span. */
function dayForms({ start, end, hasYear }: Span): Words[] {
  const forms: string[] = [];
  for (let time = start; time < end; time += DAY_MS) {
    const date = new Date(time);
    const [year, month, day] = [date.getUTCFullYear(), date.getUTCMonth(), date.getUTCDate()];
    const nth = `${day}${['th', 'st', 'nd', 'rd'][day % 20] ?? (day === 31 ? 'st' : 'th')}`;
    const [mm, dd] = [twoDigits(month + 1), twoDigits(day)];
    forms.push(`${year}-${mm}-${dd}`, `${dd}.${mm}.${year}`, `${day}.${month + 1}.${year}`);
    forms.push(`${month + 1}/${day}/${year}`, `${mm}/${dd}/${year}`);
    forms.push(`${hasYear ? `${year}年` : ''}${month + 1}月${day}日`);
    for (const name of namesOf(month)) {
      const written = [`${nth} of ${name}`];
      for (const number of [day, dd, nth]) written.push(`${number} ${name}`, `${name} ${number}`);
      forms.push(...written.map((form) => (hasYear ? `${form} ${year}` : form)));
    }
  }
  // In a timestamp the day runs into the hour, as in 2026-03-08T14:30.
  const stamps = forms
    .filter((form) => /^\d{4}-/.test(form))
    .map((form) => phrase(indexTerms(form), true));
  return [...forms.map(quote), ...stamps];
}

function monthForms({ start, end, hasYear }: Span): Words[] {
  const forms: Words[] = [];
  const date = new Date(start);
  date.setUTCDate(1);
  for (let count = 0; count < MAX_MONTHS && date.getTime() < end; count++) {
    const [year, month] = [date.getUTCFullYear(), date.getUTCMonth()];
    const mm = twoDigits(month + 1);
    forms.push(quote(`${year}-${mm}`), quote(`${mm}.${year}`), quote(`${year}年${month + 1}月`));
    for (const name of namesOf(month)) {
      forms.push(nearby(quote(name), phrase([String(year)]), 3));
      // Alone, "may" is mostly a verb.
      if (!hasYear) forms.push(quote(name === 'May' ? 'in May' : name));
    }
    date.setUTCMonth(month + 1);
  }
  return forms;
}
