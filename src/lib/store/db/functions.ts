/** What SQLite cannot do to text beyond ASCII. */
import { canonicalJson, caseless, composed, tagKeys } from '../../text/comparable';

/** For queries only. A table or an index that used one could not be opened without it. */
export const FUNCTIONS: Record<string, (text: string) => string> = {
  composed,
  caseless,
  tag_keys: (tag) => JSON.stringify(tagKeys(tag)),
  canonical_json: (json) => canonicalJson(JSON.parse(json)),
};

/** A call into JavaScript is slow, and SQLite finds ASCII by itself. */
export const isAscii = (wanted: unknown[]): boolean => /^\p{ASCII}*$/u.test(wanted.join(''));

/** SQL: a column in the form in which it can equal what is wanted. */
export const composedFor = (wanted: unknown[], column: string): string =>
  isAscii(wanted) ? column : `composed(${column})`;
