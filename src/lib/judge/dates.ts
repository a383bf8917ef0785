/** Dates in the texts outrank the order in which they were saved. */
import { DAY_MS } from '../shared/time';
import { namedDates, type Span } from '../text/named-dates';

/** Things get written down a little later. */
const LATELY_MS = 31 * DAY_MS;
/** A log puts the date of an entry at its start. */
const OPENING_CHARS = 24;

function latestDate(statement: string, note: string, now: number): Span | undefined {
  return [statement, note.slice(0, OPENING_CHARS)]
    .filter((text) => /\b(?:19|20)\d\d\b/.test(text))
    .flatMap((text) => namedDates(text, now).spans)
    .filter(({ hasYear, start }) => hasYear && start <= now)
    .sort((a, b) => b.end - a.end)[0];
}

/**
 * `history` is a tale from before the stored statement. `earlier` names a day or a month before that
 * was saved, as the entry of a log does that is absorbed late.
 */
export function timeOfCause(
  stored: { statement: string; note: string; savedAt: number },
  fact: { cause: string; note: string },
): 'history' | 'earlier' | undefined {
  const told = latestDate(fact.cause, fact.note, stored.savedAt);
  if (!told) return undefined;
  const own = latestDate(stored.statement, stored.note, stored.savedAt);
  if (own) return told.end <= own.start ? 'history' : undefined;
  if (told.end + LATELY_MS > stored.savedAt) return undefined;
  return told.end - told.start > LATELY_MS ? 'history' : 'earlier';
}
