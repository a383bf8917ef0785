/** A document's blocks, grouped under their headings. */
import type { RootContent } from 'mdast';
import { innerSourceOf } from '../../text/markdown';

export interface Section {
  /** The headings that lead here, outermost first. Empty before the first heading. */
  path: string[];
  /** Whether the next section lies inside this one. */
  hasSubsections: boolean;
  blocks: RootContent[];
}

export function sectionsOf(text: string, blocks: RootContent[]): Section[] {
  const sections: Section[] = [{ path: [], hasSubsections: false, blocks: [] }];
  const open: { depth: number; title: string }[] = [];
  for (const block of blocks) {
    const section = sections.at(-1)!;
    if (block.type !== 'heading') {
      section.blocks.push(block);
      continue;
    }
    section.hasSubsections = block.depth > (open.at(-1)?.depth ?? 0);
    while ((open.at(-1)?.depth ?? 0) >= block.depth) open.pop();
    open.push({ depth: block.depth, title: innerSourceOf(text, block).replace(/\s+/g, ' ') });
    const path = open.map(({ title }) => title).filter(Boolean);
    sections.push({ path, hasSubsections: false, blocks: [] });
  }
  return sections;
}
