import MarkdownIt from 'markdown-it';

// Paths hold `_`, `*` and `\ `, which must reach the text as they are.
const parser = new MarkdownIt({ html: true }).disable(['emphasis', 'escape']);

/** The paths after `@`, as written. In code and in comments, `@` includes nothing. */
export function includesIn(text: string): string[] {
  if (!text.includes('@')) return [];
  return parser
    .parse(text, {})
    .flatMap(({ children }) => children ?? [])
    .filter(({ type }) => type === 'text')
    .flatMap(({ content }) => [...content.matchAll(/(?<=^|[\s(*])@((?:\\ |[^\s#])+)/g)])
    .map(([, path]) => path!.replaceAll('\\ ', ' ').replace(/(?<![.,;:!?)*])[.,;:!?)*]+$/, ''));
}
