/** Strikes outdated words through in a text that is rendered already, whatever Markdown they span. */
import type { MemoryDetail } from '../../features/views/detail';

export type Struck = MemoryDetail['outdated'];

/** Rendering keeps the letters and digits of a text, and their order. */
const LETTER = /[\p{L}\p{N}]/gu;
const CLOSING = /^[^\p{L}\p{N}\s]*/u;
const lettersOf = (text: string): string => text.match(LETTER)?.join('') ?? '';

function textsIn(root: Node): Text[] {
  const texts: Text[] = [];
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) texts.push(walker.currentNode as Text);
  return texts.filter((node) => !node.parentElement?.closest('.successor'));
}

export function strike(
  root: Node,
  source: string,
  outdated: Struck,
  render: (markdown: string) => Node,
): void {
  const shown = (markdown: string): string => lettersOf(render(markdown).textContent ?? '');
  for (const { text, start, by } of outdated) {
    const places = textsIn(root).flatMap((node) =>
      [...node.data.matchAll(LETTER)].flatMap(({ 0: letter, index }) =>
        letter.split('').map((unit, half) => ({ node, unit, at: index + half })),
      ),
    );
    const [all, wanted] = [places.map(({ unit }) => unit).join(''), shown(text)];
    // The same words may stand earlier too. An open link or list before them shifts the count a little.
    const near = shown(source.slice(0, start)).length;
    const from = [all.indexOf(wanted, near), all.lastIndexOf(wanted, near)]
      .filter((found) => found >= 0)
      .sort((a, b) => Math.abs(a - near) - Math.abs(b - near))[0];
    if (from === undefined || !wanted) continue;

    const [first, last] = [places[from]!, places[from + wanted.length - 1]!];
    const texts = textsIn(root);
    const closing = CLOSING.exec(last.node.data.slice(last.at + 1))![0];
    let struck!: HTMLElement;
    for (const node of texts.slice(texts.indexOf(first.node), texts.indexOf(last.node) + 1)) {
      if (!node.data.trim()) continue;
      const range = new Range();
      range.setStart(node, node === first.node ? first.at : 0);
      range.setEnd(node, node === last.node ? last.at + 1 + closing.length : node.length);
      range.surroundContents((struck = document.createElement('del')));
    }
    const link = { href: `/memory/${by}`, className: 'link successor', textContent: `now #${by}` };
    (struck.closest('a, :not(pre) > code') ?? struck).after(
      Object.assign(document.createElement('a'), link),
    );
  }
}
