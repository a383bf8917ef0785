import { invalid } from './errors';

export const DAY_MS = 86_400_000;

const DAYS_BY_UNIT: Record<string, number> = { d: 1, w: 7, m: 30, y: 365 };
const ISO =
  /^(\d{4}-\d{2}-\d{2})(?:[T ](\d{2}:\d{2})(:\d{2})?([.,]\d+)?\s*(Z|UTC|[+-]\d{2}(?::?\d{2})?)?)?$/i;

/**
 * The span that a time names, in milliseconds and inclusive: a date is its whole day, and a time
 * without a fraction its whole second. Without an offset it is UTC, as in results.
 */
export function parseTime(
  argument: string,
  text: string,
  now: number,
): { start: number; end: number } {
  const ago = /^(\d{1,5})\s*([dwmy])$/i.exec(text.trim());
  if (ago) {
    const time = now - Number(ago[1]) * DAYS_BY_UNIT[ago[2]!.toLowerCase()]! * DAY_MS;
    return { start: time, end: time };
  }
  const [, date, clock, seconds, fraction, zone = 'Z'] = ISO.exec(text.trim()) ?? [];
  const offset = /^[+-]/.test(zone)
    ? `${zone.slice(0, 3)}:${zone.slice(3).replace(':', '') || '00'}`
    : 'Z';
  const millis = (fraction?.slice(1) ?? '').padEnd(3, '0').slice(0, 3);
  const start = Date.parse(`${date}T${clock ?? '00:00'}${seconds ?? ':00'}.${millis}${offset}`);
  // Date.parse reads 30 February as a day in March.
  if (!date || Number.isNaN(start) || !new Date(date).toISOString().startsWith(date)) {
    throw invalid(
      argument,
      `${JSON.stringify(text.slice(0, 40))} is not a date. Use 2026-03-01, ` +
        '2026-03-01T14:30:00+01:00, or an age such as 7d, 3m or 1y.',
    ).plainly(`${JSON.stringify(text.slice(0, 40))} is not a date. Write it as 2026-03-01.`);
  }
  return { start, end: start + (fraction ? 0 : clock ? 999 : DAY_MS - 1) };
}

/** UTC, as `YYYY-MM-DD HH:MM:SS`. */
export function formatTime(time: number): string {
  return new Date(time).toISOString().slice(0, 19).replace('T', ' ');
}
