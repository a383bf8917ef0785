/**
 * CommonMark and GFM as mdast, for text of any size.
 *
 * micromark is synchronous, and quadratic on runs of brackets or stars, on long tables and on deep
 * nesting. So `parseBlocks` hands it a few thousand characters at a time, with inline syntax turned
 * off, and joins the blocks that span two such windows.
 */
import type { List, Nodes, Root, RootContent, Table } from 'mdast';
import { fromMarkdown, type Options } from 'mdast-util-from-markdown';
import { gfmFromMarkdown } from 'mdast-util-gfm';
import { gfm } from 'micromark-extension-gfm';
import { invalid } from '../shared/errors';
import { LIMITS } from '../shared/limits';
import { pause } from '../shared/pause';

interface Line {
  /** Counted from 1. */
  number: number;
  start: number;
  text: string;
}

export interface ParseOptions {
  /** What an error calls the text. */
  argument?: string;
  windowChars?: number;
  /** Runs between windows, and may throw to stop. */
  onPause?: () => void;
}

const WINDOW_CHARS = 4_000;
/** Enough for a table's header, its rule and a row, and one more to go on from. */
const MIN_WINDOW_LINES = 4;
/** The parser sees this much of a line. The rest belongs to whatever is open there. */
const LINE_CHARS = 4_000;

const WHOLE: Options = { extensions: [gfm()], mdastExtensions: gfmFromMarkdown() };
const INLINE_CONSTRUCTS = `attention autolink codeText htmlText labelStartImage labelStartLink labelEnd
  strikethrough wwwAutolink protocolAutolink emailAutolink gfmFootnoteCall gfmPotentialFootnoteCall`;
const BLOCKS_ONLY: Options = {
  extensions: [gfm(), { disable: { null: INLINE_CONSTRUCTS.split(/\s+/) } }],
  mdastExtensions: gfmFromMarkdown().filter(({ transforms }) => !transforms),
};

/** The full tree, with links and emphasis, of a text of a few thousand characters at most. */
export function parseSnippet(text: string): Root {
  return fromMarkdown(text, WHOLE);
}

/**
 * The top-level blocks of a text, front matter (as `yaml`) included, in linear time. Positions point
 * into `text` as given, with its BOM and line endings. Read a node's text with `sourceOf`: values
 * may be partial.
 */
export async function parseBlocks(
  text: string,
  { argument = 'content', windowChars = WINDOW_CHARS, onPause }: ParseOptions = {},
): Promise<RootContent[]> {
  const lines = linesOf(text);
  checkNesting(lines, argument);
  const blocks: RootContent[] = [];
  let next = readFrontMatter(lines, blocks);
  /** The lines that put the parser back inside the last block. */
  let opening: Line[] = [];

  while (next < lines.length) {
    const { fresh, end } = takeWindow(lines, next, windowChars);
    const parsed = parseWindow([...opening, ...fresh]);
    if (opening.length > 0) blocks.push(joined(blocks.pop()!, parsed.shift()!, lines[next]!));
    blocks.push(...parsed);
    if (end === lines.length) break;

    // The last block may go on. It is read again from its start, its last item or its last line.
    const last = blocks.at(-1)!;
    const unit = last.type === 'list' ? last.children.at(-1)! : last;
    next = (lineOf(unit) > next + 1 ? lineOf(unit) : fresh.findLast(hasText)!.number) - 1;
    opening = lineOf(last) > next ? [] : cutBefore(last, lines, next);
    if (opening.length === 0) blocks.pop();
    await pause();
    onPause?.();
  }
  return blocks;
}

export function startOf(node: Nodes): number {
  return node.position!.start.offset!;
}

export function endOf(node: Nodes): number {
  return node.position!.end.offset!;
}

/** The line on which a node starts, counted from 1. */
export function lineOf(node: Nodes): number {
  return node.position!.start.line;
}

/** The Markdown from one node to another as it was written, but with `\n` for every line ending. */
export function sourceOf(text: string, first: Nodes, last: Nodes = first): string {
  return text.slice(startOf(first), endOf(last)).replace(/\r\n?/g, '\n');
}

/** The Markdown inside a heading, cell or item, without the marks around it. */
export function innerSourceOf(text: string, { children }: { children: Nodes[] }): string {
  return children[0] ? sourceOf(text, children[0], children.at(-1)) : '';
}

const hasText = (line: Line): boolean => /[^ \t]/.test(line.text);

function linesOf(text: string): Line[] {
  const lines: Line[] = [];
  let start = text.startsWith('\ufeff') ? 1 : 0;
  for (const { 0: ending, index } of text.matchAll(/\r\n?|\n|$/g)) {
    // A no-break space after `#` or `-` is a slip of the keyboard, and is read as the space it looks like.
    const line = text.slice(start, index).replaceAll('\u00a0', ' ');
    lines.push({ number: lines.length + 1, start, text: line });
    start = index + ending.length;
  }
  return lines;
}

/** Looks at how lines begin, so that the refusal comes before any parsing. */
function checkNesting(lines: Line[], argument: string): void {
  const marker = /[ \t]*(?:>|(?:[-+*]|\d{1,9}[.)])(?=[ \t]))/y;
  let fence: string | undefined;
  for (const { number, text } of lines) {
    const run = /^[ \t]*(`{3,}(?!.*`)|~{3,})/.exec(text.slice(0, 200))?.[1];
    if (run && (!fence || run.startsWith(fence))) fence = fence ? undefined : run;
    if (fence || text.length <= LIMITS.documentDepth || /^[-\s]*$|^[*\s]*$/.test(text)) continue;
    let depth = 0;
    marker.lastIndex = 0;
    for (let match; depth <= LIMITS.documentDepth && (match = marker.exec(text));) {
      depth +=
        1 + Math.floor((match[0].replaceAll('\t', '  ').length - match[0].trim().length) / 2);
    }
    if (depth > LIMITS.documentDepth) {
      throw invalid(
        argument,
        `line ${number} is nested more than ${LIMITS.documentDepth} levels deep in lists or quotes. Flatten it, or put it in a code fence.`,
      );
    }
  }
}

/** Adds the front matter, if there is one, and gives the index of the line after it. */
function readFrontMatter(lines: Line[], blocks: RootContent[]): number {
  const first = lines[0]!;
  const fence = first.text.trimEnd();
  if (fence !== '---' && fence !== '+++') return 0;
  const last = lines.find((line) => line !== first && line.text.trimEnd() === fence);
  if (!last) return 0;
  const value = lines.slice(1, last.number - 1).map(({ text }) => text);
  const position = { start: pointIn(first, 0), end: pointIn(last, last.text.length) };
  blocks.push({ type: 'yaml', value: value.join('\n'), position });
  return last.number;
}

type Point = NonNullable<Nodes['position']>['start'];

function pointIn(line: Line, column: number): Point {
  return { line: line.number, column: column + 1, offset: line.start + column };
}

/** The next lines to parse. Of a run of blank lines, one says it all. */
function takeWindow(lines: Line[], from: number, chars: number): { fresh: Line[]; end: number } {
  const fresh: Line[] = [];
  let end = from;
  for (let size = 0, count = 0; end < lines.length && (size < chars || count < MIN_WINDOW_LINES);) {
    const line = lines[end++]!;
    if (hasText(line)) count += 1;
    else if (fresh.length > 0 && !hasText(fresh.at(-1)!)) continue;
    fresh.push(line);
    size += line.text.length + 1;
  }
  return { fresh, end };
}

/** A line that is cut ends in a letter, so that whatever is open reaches to its end. */
function visiblePart({ text }: Line): string {
  if (text.length < LINE_CHARS) return text;
  const trimmed = text.trimEnd();
  return trimmed.length < LINE_CHARS ? trimmed : `${text.slice(0, LINE_CHARS - 1)}x`;
}

function parseWindow(lines: Line[]): RootContent[] {
  // The leading line ending keeps a U+FEFF at the window's start from being taken for a BOM.
  const view = `\n${lines.map(visiblePart).join('\n')}`;
  const inText = ({ line, column }: Point): Point => {
    const source = lines[line - 2]!;
    return pointIn(source, column > LINE_CHARS ? source.text.length : column - 1);
  };
  const blocks = fromMarkdown(view, BLOCKS_ONLY).children;
  const waiting: Nodes[] = [...blocks];
  for (let node; (node = waiting.pop());) {
    node.position = { start: inText(node.position!.start), end: inText(node.position!.end) };
    if ('children' in node) waiting.push(...node.children);
  }
  return blocks;
}

/** Ends a block before the line at `index`, and gives the lines that open it again. */
function cutBefore(block: RootContent, lines: Line[], index: number): Line[] {
  let last = index - 1;
  while (!hasText(lines[last]!)) last -= 1;
  const end = pointIn(lines[last]!, lines[last]!.text.length);
  block.position!.end = end;
  if (block.type !== 'list' && block.type !== 'table') return [lines[lineOf(block) - 1]!];

  if (lineOf(block.children.at(-1)!) > index) block.children.pop();
  if (block.type === 'table') return lines.slice(lineOf(block) - 1, lineOf(block) + 1);
  const item = block.children.at(-1)!;
  item.position!.end = end;
  // An item that starts with a blank line needs its next one, or a blank line would end it.
  const opener = item.children[0] ? lineOf(item.children[0]) : lineOf(item);
  return lines.slice(lineOf(item) - 1, Math.min(opener, index));
}

/** A block that was cut, with what was parsed from its opening lines and from `line` on. */
function joined(before: RootContent, after: RootContent, line: Line): RootContent {
  const reach = (node: Nodes, other: Nodes): void => {
    if (endOf(other) > endOf(node)) node.position!.end = other.position!.end;
  };
  if (before.type !== after.type) {
    reach(after, before);
    return after;
  }
  reach(before, after);
  if (before.type === 'table') before.children.push(...(after as Table).children.slice(1));
  if (before.type === 'list') {
    const [again, ...items] = (after as List).children;
    const item = before.children.at(-1)!;
    reach(item, again!);
    item.children.push(...again!.children.filter((child) => lineOf(child) >= line.number));
    before.children.push(...items);
  }
  return before;
}
