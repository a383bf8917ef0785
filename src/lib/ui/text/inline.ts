export interface Span {
  text: string;
  code?: true;
  /** The memory that it names. */
  id?: number;
}

export type Mentions = Record<string, number>;

/** Splits a line into plain text, `code` and the `#42`s that name a memory. */
export function spansOf(text: string, mentions: Mentions): Span[] {
  return text
    .split(/((?<!`)`[^`\n]+`(?!`)|(?<![\w&])#\d{1,9}\b)/)
    .flatMap((part, index): Span[] => {
      if (index % 2 === 0) return part ? [{ text: part }] : [];
      if (part.startsWith('`')) return [{ text: part.slice(1, -1), code: true }];
      return [{ text: part, id: mentions[part.slice(1)] }];
    });
}

/** For Memora's own messages, in which every `#42` is a memory's present number. */
export function literalMentions(text: string): Mentions {
  return Object.fromEntries([...text.matchAll(/#(\d+)/g)].map(([, id]) => [id, Number(id)]));
}

/** The start of a text without its Markdown marks, for where only a line fits. */
export function firstLine(text: string): string {
  const body = text.replace(/^\ufeff?---\r?\n[^]*?\n---\s/, '').trim();
  const heading = /^#{1,6}[ \t]+(.+)/.exec(body)?.[1];
  return (heading ?? body).replace(/`|\*\*/g, '').replace(/\s+/g, ' ');
}
