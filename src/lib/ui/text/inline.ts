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

const withoutFrontMatter = (text: string): string =>
  text.replace(/^\ufeff?---\r?\n[^]*?\n---\s/, '').trim();

/** The start of a text as running prose, for lists: of its Markdown only `code` is left. */
export function gist(text: string): string {
  const prose = withoutFrontMatter(text)
    .replace(/^(```|~~~)[^]*?(^\1|$(?![^]))|^\|.*\|\r?$/gm, ' … ')
    .replace(/^#{1,6}[ \t]+(.*)(?=\r?\n)/gm, '$1 ·')
    .replace(/^[ \t]*(#{1,6} |> |[-*+] (\[[ xX]\] )?)/gm, '')
    .replace(/(`[^`\n]+`)|\*\*(\S[^*\n]*)\*\*|!?\[([^[\]\n]+)\]\(https?:[^()\s]*\)/g, '$1$2$3')
    .replace(/\s+/g, ' ')
    .replace(/( …)+/g, ' …')
    .trim();
  return /[\p{L}\p{N}]/u.test(prose) ? prose : text;
}

/** A text's heading, or else its start, for where only a line fits. */
export function firstLine(text: string): string {
  const heading = /^#{1,6}[ \t]+(.+)/.exec(withoutFrontMatter(text))?.[1];
  return gist(heading ?? text).replaceAll('`', '');
}
