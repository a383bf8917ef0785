/** The first `chars` characters, never half of one. */
export function head(text: string, chars: number): string {
  return text.length <= chars ? text : [...text.slice(0, 2 * chars)].slice(0, chars).join('');
}

export function preview(text: string, chars: number, ellipsis = '…'): string {
  const start = head(text, chars);
  return start.length < text.length ? start + ellipsis : text;
}
