import type { Span } from '../spans';

export const MARK = '[REDACTED]';

/** Where a secret stands in a text. The kind is shown to whoever wrote it. */
export interface Finding extends Span {
  kind: string;
}

/** In order and without overlaps. Where several start at one place, the first names the kind. */
export function joined(findings: Finding[]): Finding[] {
  const all: Finding[] = [];
  for (const finding of findings.toSorted((a, b) => a.start - b.start)) {
    const last = all.at(-1);
    if (last && finding.start < last.end) last.end = Math.max(last.end, finding.end);
    else all.push({ ...finding });
  }
  return all;
}
