/** Finds words of a Markdown text in its rendering, which keeps their letters and digits in order. */
import type { Quote } from '../../model/lineage';
import { renderMarkdown } from './markdown';

/** One UTF-16 unit of a letter or digit on the page. */
export interface Place {
  node: Text;
  at: number;
}

const LETTER = /[\p{L}\p{N}]/gu;

const shown = (markdown: string): string =>
  renderMarkdown(markdown, {}).textContent.match(LETTER)?.join('') ?? '';

export function textsIn(root: Node): Text[] {
  const texts: Text[] = [];
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) texts.push(walker.currentNode as Text);
  return texts.filter((node) => !node.parentElement?.closest('.successor'));
}

function lettersIn(root: Node): { places: Place[]; letters: string } {
  const places = textsIn(root).flatMap((node) =>
    [...node.data.matchAll(LETTER)].flatMap(({ 0: letter, index }) =>
      letter.split('').map((_, half) => ({ node, at: index + half })),
    ),
  );
  return { places, letters: places.map(({ node, at }) => node.data[at]).join('') };
}

/** The first and the last letter of a quote. */
export function endsOf(
  root: Node,
  source: string,
  { text, start }: Quote,
): [Place, Place] | undefined {
  const { places, letters } = lettersIn(root);
  const wanted = shown(text);
  // The same words may stand earlier too. An open link or list before them shifts the count a little.
  const near = shown(source.slice(0, start)).length;
  const from = [letters.indexOf(wanted, near), letters.lastIndexOf(wanted, near)]
    .filter((found) => found >= 0)
    .sort((a, b) => Math.abs(a - near) - Math.abs(b - near))[0];
  return from === undefined || !wanted
    ? undefined
    : [places[from]!, places[from + wanted.length - 1]!];
}

/** Of all the statements of a text, in their order, those of which the range has a letter. */
export function touchedBy(range: Range, root: Node, statements: Quote[]): Quote[] {
  const { places, letters } = lettersIn(root);
  const isSelected = ({ node, at }: Place): boolean =>
    range.isPointInRange(node, at) && range.isPointInRange(node, at + 1);
  let next = 0;
  return statements.filter(({ text }) => {
    const wanted = shown(text);
    const from = letters.indexOf(wanted, next);
    if (from < 0) return false;
    next = from + wanted.length;
    return places.slice(from, next).some(isSelected);
  });
}
