export const MARK = '[REDACTED]';

export interface Span {
  start: number;
  end: number;
}

/** Where a secret stands in a text. The kind is shown to whoever wrote it. */
export interface Finding extends Span {
  kind: string;
}
