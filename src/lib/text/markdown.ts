/** The blocks of a Markdown text as they were written, by CommonMark with GitHub's tables. */
import MarkdownIt, { type MarkdownIt as Parser, type Token } from 'markdown-it';
import { invalid } from '../shared/errors';
import { LIMITS } from '../shared/limits';

export interface Block {
  /** As markdown-it names it, such as `heading`, `fence` or `list_item`, or `front_matter`. */
  type: string;
  /** Counted from 1. */
  line: number;
  /** Where in the text that line starts. */
  start: number;
  /** Its whole lines, with `\n` between them, and spaces for the markers of the items around it. */
  source: string;
  /** The items of a list, the blocks of an item, or the rows of a table. */
  children: Block[];
  heading?: { depth: number; title: string };
}

export interface Cell {
  source: string;
  /** Where it starts in the text, if its table is not in a list. */
  start: number;
}

const LAZY_QUOTE_LINES = 50;

/** Far into a quote, a line without `>` ends it. Looking ahead without a bound takes quadratic time. */
export function boundedQuotes({ block }: Parser): void {
  block.ruler.push(
    'quote_end',
    (state, line, _, silent) =>
      silent && state.parentType === 'blockquote' && line - state.line > LAZY_QUOTE_LINES,
    { alt: ['blockquote'] },
  );
}

// The parser drops what lies deeper than `maxNesting`, where a list and its item count as two.
const parser = new MarkdownIt({
  html: true,
  linkify: true,
  maxNesting: 2 * (LIMITS.documentDepth + 1),
}).use(boundedQuotes);
// `README.md` is no address. Nothing is rendered here, so real ones stay as they were written.
parser.linkify.set({ fuzzyLink: false, fuzzyEmail: false });
parser.normalizeLink = parser.normalizeLinkText = (url) => url;
parser.validateLink = () => true;

export const ITEM_MARKER = /^[ \t\u00a0]*(?:[-+*]|\d+[.)])[ \t\u00a0]*/;
const NOT_BLOCKS = new Set(['inline', 'thead_open', 'tbody_open', 'th_open', 'td_open']);

/** The top-level blocks. `argument` is what an error calls the text. */
export function parseBlocks(text: string, argument = 'content'): Block[] {
  const bom = Number(text.startsWith('\ufeff'));
  const lines = text.slice(bom).split(/\r\n?|\n/);
  const starts = [
    bom,
    ...Array.from(text.matchAll(/\r\n?|\n/g), (end) => end.index + end[0].length),
  ];
  const blockAt = (type: string, from: number, to: number): Block => {
    const source = lines.slice(from, to).join('\n').trimEnd();
    return { type, line: from + 1, start: starts[from]!, source, children: [] };
  };

  const front = frontMatterLength(lines);
  const blocks = front ? [blockAt('front_matter', 0, front)] : [];
  // A no-break space after `#` or `-` is a slip of the keyboard, and is read as the space it looks like.
  const view = '\n'.repeat(front) + lines.slice(front).join('\n').replaceAll('\u00a0', ' ');
  const tokens: Token[] = [];
  parser.block.parse(view, parser, {}, tokens);

  /** What each open token's blocks go into, and how many items and quotes lie around them. */
  const open = [{ siblings: blocks, depth: 0 }];
  for (const [index, token] of tokens.entries()) {
    let { siblings, depth } = open.at(-1)!;
    if (token.nesting < 0) open.pop();
    else if (!NOT_BLOCKS.has(token.type)) {
      const [from, to] = token.map!;
      const block = blockAt(token.type.replace(/_open$/, ''), from, to);
      siblings.push(block);
      siblings = block.children;
      if (block.type === 'heading')
        block.heading = { depth: Number(token.tag[1]), title: tokens[index + 1]!.content };
      if (block.type === 'list_item')
        lines[from] = lines[from]!.replace(ITEM_MARKER, (marker) => marker.replace(/\S/g, ' '));
      if (['list_item', 'blockquote'].includes(block.type) && ++depth > LIMITS.documentDepth) {
        throw invalid(
          argument,
          `line ${block.line} is nested more than ${LIMITS.documentDepth} levels deep in lists or quotes. Flatten it, or put it in a code fence.`,
        );
      }
    }
    if (token.nesting > 0) open.push({ siblings, depth });
  }
  return blocks;
}

export function isList({ type }: Block): boolean {
  return type === 'bullet_list' || type === 'ordered_list';
}

/** The parser drops the cells that have no column, and does not say where the others lie. */
export function cellsOf({ source, start }: Block): Cell[] {
  const cells = source.split(/(?<!\\)\|/).map((padded) => {
    const cell = { source: padded.trim(), start: start + padded.search(/\S|$/) };
    start += padded.length + 1;
    return cell;
  });
  return cells[0]!.source ? cells : cells.slice(1);
}

export function linksIn(text: string): { url: string; label: string }[] {
  const links: { url: string; label: string }[] = [];
  let open: (typeof links)[number] | undefined;
  for (const token of parser.parseInline(text, {})[0]?.children ?? []) {
    if (token.type === 'link_open')
      links.push((open = { url: String(token.attrGet('href')), label: '' }));
    else if (token.type === 'link_close') open = undefined;
    else if (open) open.label += token.type === 'softbreak' ? '\n' : token.content;
  }
  return links;
}

/** In lines, with both fences. */
function frontMatterLength(lines: string[]): number {
  const fence = lines[0]!.trimEnd();
  if (fence !== '---' && fence !== '+++') return 0;
  return lines.findIndex((line, index) => index > 0 && line.trimEnd() === fence) + 1;
}
