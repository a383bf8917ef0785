/** What the engine has to say at a moment. */
export interface Said {
  text: string;
  /** They are handed back as `shown`, so that nothing is said twice. */
  keys: string[];
}

export const SILENCE: Said = { text: '', keys: [] };

export function joined(parts: Said[]): Said {
  return {
    text: parts.flatMap(({ text }) => text || []).join('\n'),
    keys: parts.flatMap(({ keys }) => keys),
  };
}

/** The start and the end of a long text, so many characters of each. */
export function edgesOf(text: string, chars: number): string {
  return text.length <= 2 * chars ? text : `${text.slice(0, chars)}\n\n${text.slice(-chars)}`;
}
