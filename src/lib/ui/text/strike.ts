/** Strikes outdated words through in a text that is rendered already, whatever Markdown they span. */
import type { MemoryDetail } from '../../features/views/detail';
import { endsOf, textsIn } from './rendered';

export type Struck = MemoryDetail['outdated'];

const CLOSING = /^[^\p{L}\p{N}\s]*/u;

export function strike(
  root: Node,
  source: string,
  outdated: Struck,
  bringBack?: (gone: Struck[number]) => unknown,
): void {
  for (const gone of outdated) {
    const [first, last] = endsOf(root, source, gone) ?? [];
    if (!first || !last) continue;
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
    const link = Object.assign(document.createElement('a'), {
      href: `/memory/${gone.by}`,
      className: 'link successor',
      textContent: `now #${gone.by}`,
    });
    (struck.closest('a, :not(pre) > code') ?? struck).after(link);
    if (!bringBack) continue;
    link.after(
      Object.assign(document.createElement('button'), {
        className: 'chip successor',
        textContent: 'Bring back',
        title: `It still holds: ${gone.text}`,
        onclick: () => bringBack(gone),
      }),
    );
  }
}
