/** People seldom begin a prompt's sentences with a capital, which the splitter of notes relies on. */
const SENTENCE_END = /(?<=[.!?])(?<!\b(?:e\.g|i\.e|vs|etc)\.) |\n/;

/** A rule may stand anywhere in a task, so each sentence is also read alone. */
export const readingsOf = (prose: string): string[] => [
  ...new Set([prose, ...prose.split(SENTENCE_END)]),
];
