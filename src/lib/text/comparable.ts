/** The forms in which texts that only differ in their encoding, or their case, are compared. */

/** `ö` is one character on most keyboards, and two in a file name on macOS. */
export function composed(text: string): string {
  return text.normalize('NFC');
}

/** Lower-casing spells a sigma by its place in the word, which a part of a word does not have. */
export function caseless(text: string): string {
  return composed(text.toLowerCase()).replaceAll('ς', 'σ');
}

/** The items of `a, b`. A text that has none is its own. */
export function commaSeparated(text: string): string[] {
  const items = text.split(',').flatMap((item) => item.trim() || []);
  return items.length > 0 ? items : [text];
}

/** A filter finds a tag with which it shares one of these. A stored tag may be a whole list. */
export function tagKeys(tag: string): string[] {
  return commaSeparated(caseless(tag));
}

/** JSON that is the same for equal values, whatever the order of their keys. */
export function canonicalJson(value: unknown): string {
  const sorted = (_: string, inner: unknown): unknown =>
    typeof inner === 'object' && inner !== null && !Array.isArray(inner)
      ? Object.fromEntries(Object.entries(inner).sort(([a], [b]) => (a < b ? -1 : 1)))
      : inner;
  return composed(JSON.stringify(value, sorted));
}
