import type { Span } from '../spans';

export const MARK = '[REDACTED]';

/** Where a secret stands in a text. The kind is shown to whoever wrote it. */
export interface Finding extends Span {
  kind: string;
}
