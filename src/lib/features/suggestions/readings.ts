/** People seldom begin a prompt's sentences with a capital, which the splitter of notes relies on. */
const SENTENCE_END = /(?<=[.!?])(?<!\b(?:e\.g|i\.e|vs|etc)\.) |\n/;
/** Politeness and a row of attached files say nothing of whether a wish lasts. */
const PADDING = /\b(?:please|pls)\b,? ?|(?:@\S+ ){2,}/gi;

/** The whole first. A rule may stand anywhere in a task, so each sentence is also read alone. */
export function readingsOf(prose: string): string[] {
  const bare = prose.replace(PADDING, '');
  return [...new Set([bare, ...bare.split(SENTENCE_END)])];
}
