/** A document's blocks, grouped under their headings. */
import type { Block } from '../../text/markdown';

export interface Section {
  /** The headings that lead here, outermost first. Empty before the first heading. */
  path: string[];
  /** That of its heading. */
  line: number;
  /** Whether the next section lies inside this one. */
  hasSubsections: boolean;
  blocks: Block[];
}

export function sectionsOf(blocks: Block[]): Section[] {
  const sections: Section[] = [{ path: [], line: 1, hasSubsections: false, blocks: [] }];
  const open: { depth: number; title: string }[] = [];
  for (const block of blocks) {
    const section = sections.at(-1)!;
    if (!block.heading) {
      section.blocks.push(block);
      continue;
    }
    const { depth, title } = block.heading;
    section.hasSubsections = depth > (open.at(-1)?.depth ?? 0);
    while ((open.at(-1)?.depth ?? 0) >= depth) open.pop();
    open.push({ depth, title: title.replace(/\s+/g, ' ') });
    const path = open.map(({ title }) => title).filter(Boolean);
    sections.push({ path, line: block.line, hasSubsections: false, blocks: [] });
  }
  return sections;
}
