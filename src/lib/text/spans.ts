/** A stretch of a text, in UTF-16 units. `end` is exclusive. */
export interface Span {
  start: number;
  end: number;
}

export const GAP = '…';

export function overlaps(a: Span, b: Span): boolean {
  return a.start < b.end && b.start < a.end;
}

export function textOf(text: string, { start, end }: Span): string {
  return text.slice(start, end);
}

export function covering(spans: Span[]): Span {
  return { start: spans[0]!.start, end: spans.at(-1)!.end };
}

/** What is left of `whole` around the holes, in order. */
export function around(whole: Span, holes: Span[]): Span[] {
  const left: Span[] = [];
  let start = whole.start;
  for (const hole of holes.toSorted((a, b) => a.start - b.start)) {
    if (!overlaps(hole, whole)) continue;
    if (hole.start > start) left.push({ start, end: hole.start });
    start = Math.max(start, hole.end);
  }
  return start < whole.end ? [...left, { start, end: whole.end }] : left;
}

/** The span without the white space at its ends. Undefined if that is all there is. */
export function trimmed(text: string, { start, end }: Span): Span | undefined {
  const part = text.slice(start, end);
  const from = end - part.trimStart().length;
  return from === end ? undefined : { start: from, end: start + part.trimEnd().length };
}

/** The text with one `…` for each run of holes. */
export function without(text: string, holes: Span[]): string {
  if (holes.length === 0) return text;
  const kept = around({ start: 0, end: text.length }, holes).filter((span) => trimmed(text, span));
  const parts = kept.map(({ start, end }) => (start > 0 ? GAP : '') + text.slice(start, end));
  return (parts.join('') + (kept.at(-1)?.end === text.length ? '' : GAP)).trim();
}
