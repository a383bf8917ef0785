/** Runs of batches, for naming what a copy of the log lacks. */
import type { Place, VersionVector } from './batch';

export interface Span {
  replica: string;
  from: number;
  to: number;
}

export function isWithin({ replica, seq }: Place, spans: Span[]): boolean {
  return spans.some((span) => span.replica === replica && span.from <= seq && seq <= span.to);
}

export function sizeOf(spans: Span[]): number {
  return spans.reduce((sum, { from, to }) => sum + to - from + 1, 0);
}

/** What `later` has and `earlier` lacks. */
export function between(earlier: VersionVector, later: VersionVector): Span[] {
  return Object.entries(later)
    .map(([replica, to]) => ({ replica, from: (earlier[replica] ?? 0) + 1, to }))
    .filter(({ from, to }) => from <= to);
}

export function spansOf(places: Place[]): Span[] {
  const spans: Span[] = [];
  const sorted = [...places].sort((a, b) => a.replica.localeCompare(b.replica) || a.seq - b.seq);
  for (const { replica, seq } of sorted) {
    const last = spans.at(-1);
    if (last?.replica === replica && seq <= last.to + 1) last.to = seq;
    else spans.push({ replica, from: seq, to: seq });
  }
  return spans;
}

export function without(spans: Span[], cuts: Span[]): Span[] {
  const cutOne = (span: Span, cut: Span): Span[] =>
    span.replica === cut.replica
      ? [
          { ...span, to: Math.min(span.to, cut.from - 1) },
          { ...span, from: Math.max(span.from, cut.to + 1) },
        ].filter(({ from, to }) => from <= to)
      : [span];
  return cuts.reduce((left, cut) => left.flatMap((span) => cutOne(span, cut)), spans);
}
