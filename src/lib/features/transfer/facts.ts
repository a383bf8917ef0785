/** Splits an agent's memory file into facts that can each be read alone. */
import { isList, parseBlocks, type Block } from '../../text/markdown';
import { claimsOf } from '../documents/parts';
import { sectionsOf } from '../documents/sections';
import { preview } from '../../shared/preview';
import type { Redactor } from '../../text/redact';

export interface Fact {
  /** The statement, after the headings and lead-ins that say what it is about. */
  text: string;
  /** All the headings above it. */
  headings: string[];
  line?: number;
}

export interface SplitOptions {
  /** Whether the file's title names a subject. That of a CLAUDE.md only names the project. */
  titled: boolean;
  /** Whether a file that an index line points to is imported too. */
  hasFile(name: string): boolean;
  redactor: Redactor;
}

interface Statement {
  context: string[];
  body: string;
  line?: number;
}

const CONTEXT_CHARS = 120;
const PROCEDURE_CHARS = 2_000;

/** Headings that say nothing of the subject, and would only keep equal facts apart. */
const EMPTY_HEADING =
  /^(?:(?:project|auto|key|important|general|other|more|additional|session)[ -])?(?:memory|memories|notes?|misc(?:ellaneous)?|general|other|overview|facts|learnings|index|notizen|sonstiges|allgemeines|(?:claude|agents|memory)\.md)$/i;
const PROCEDURE =
  /\b(?:steps|procedure|process|how to|checklist|runbook|schritte|ablauf|anleitung)\b/i;
/** Claude Code follows a memory with these, and they mean nothing without it. */
const SEQUEL = /^[*_]*(?:why|how to apply|reason|warum|grund)[*_]*:/i;
const INDEX_LINE = /^\[[^\]]*\]\(([^)\s]+\.md)\)/;
/** What `/init` puts at the top of every CLAUDE.md, and a line that only includes another file. */
const BOILERPLATE = /^This file provides guidance to .{0,80} in this repository\.$|^@\S+$/;

export function splitFacts(
  original: string,
  options: SplitOptions,
): { facts: Fact[]; frontMatter: Map<string, string> } {
  // Before splitting, since half of a private key is not recognised as one.
  const text = options.redactor
    .text(original.replaceAll('\u00a0', ' '))
    .replace(/^([ \t]*)[•◦▪][ \t]/gm, '$1- ');
  const blocks = parseBlocks(text, 'the file');
  const frontMatter = readFrontMatter(blocks[0]);
  const titles = blocks.filter(({ heading }) => heading?.depth === 1);
  const title = titles.length === 1 && !options.titled ? label(titles[0]!.heading!.title) : '';
  const name = frontMatter.get('name')?.replace(/^(?:user|feedback|project|reference)[_-]/, '');
  const subject = name && !name.includes(' ') ? name.replace(/[_-]/g, ' ') : name;
  const splitter = new Splitter(options);

  const facts = sectionsOf(blocks).flatMap(({ path, blocks, hasSubsections }): Fact[] => {
    const headings = path.map(label);
    // Some write a rule as a heading, with nothing below it.
    const alone =
      blocks.length === 0 && !hasSubsections && path.at(-1)?.split(' ')[2] !== undefined;
    const context = (alone ? headings.slice(0, -1) : headings).filter(
      (heading, depth) => !EMPTY_HEADING.test(heading) && (depth > 0 || heading !== title),
    );
    if (subject && titles.length === 0) context.unshift(label(subject));
    const statements: Statement[] = alone
      ? [{ context, body: path.at(-1)! }]
      : splitter.statements(blocks, context);
    return statements.map(({ context, body, line }) => ({
      text:
        context.length > 0
          ? `${context.join(' > ')}:${/^(?:```|~~~|1\. )/.test(body) ? '\n' : ' '}${body}`
          : body,
      headings,
      line,
    }));
  });
  const description = frontMatter.get('description');
  if (facts.length === 0 && description) facts.push({ text: description, headings: [], line: 1 });
  return { facts, frontMatter };
}

/** Agents write `key: value` lines that are often not valid YAML, and some nest them. */
function readFrontMatter(block: Block | undefined): Map<string, string> {
  const lines =
    block?.type === 'front_matter' ? block.source.matchAll(/^[ \t]*(\w+):[ \t]*(\S.*)$/gm) : [];
  return new Map(
    [...lines].map(([, key, value]) => [key!, value!.trim().replace(/^(["'])(.*)\1$/, '$2')]),
  );
}

function label(text: string): string {
  return preview(text, CONTEXT_CHARS)
    .replace(/\*\*([^*/][^*]*)\*\*/g, '$1')
    .replace(/:$/, '')
    .trim();
}

/** A paragraph that only introduces what follows: `Never commit:` or `**Testing**`. */
function isLeadIn(body: string): boolean {
  return body.length <= CONTEXT_CHARS && /:[*_]*$|^\*\*[^*.]+\*\*$/.test(body);
}

function isCode({ type }: Block): boolean {
  return type === 'fence' || type === 'code_block';
}

class Splitter {
  constructor(private readonly options: SplitOptions) {}

  statements(blocks: Block[], context: string[], inItem = false): Statement[] {
    const found: Statement[] = [];
    /** The paragraph that a code block, a list or a reason belongs to. */
    let open: Statement | undefined;
    for (const block of blocks) {
      const { line } = block;
      if (isList(block) || block.type === 'table') {
        const leadIn = open && (isLeadIn(open.body) || (inItem && !/[.!?]$/.test(open.body)));
        const steps =
          isList(block) && this.#procedure(block, [...context.slice(-1), open?.body ?? '']);
        if (steps && open) open.body += `\n${steps}`;
        else if (steps) found.push({ context, body: steps, line });
        else {
          const inner = open && (leadIn || inItem) ? [...context, label(open.body)] : context;

          const parts = isList(block)
            ? block.children.flatMap((item) => this.#item(item, inner))
            : this.#rows(block, inner);
          if (leadIn && open!.body.length <= CONTEXT_CHARS && parts.length > 0) found.pop();
          for (const part of parts) found.push(part);
        }
        open = undefined;
        continue;
      }
      for (const [index, body] of this.#bodies(block).entries()) {
        const last = open ?? (SEQUEL.test(body) ? found.at(-1) : undefined);
        const belongs = inItem || isCode(block) || SEQUEL.test(body) || isLeadIn(last?.body ?? '');
        if (last && belongs) last.body += `\n${body}`;
        else found.push((open = { context, body, line: line + index }));
      }
    }
    return found;
  }

  #item(item: Block, context: string[]): Statement[] {
    const found = this.statements(item.children, context, true);
    const target = found.length === 1 && INDEX_LINE.exec(found[0]!.body)?.[1];
    return target && this.options.hasFile(target) ? [] : found;
  }

  #rows(table: Block, context: string[]): Statement[] {
    return claimsOf(table, this.options.redactor, [])
      .filter(({ kind }) => kind === 'claim')
      .map(({ body }) => ({ context, body: body.replaceAll('\n', '; '), line: table.line }));
  }

  /** Numbered steps are one fact, since their order is what they say. */
  #procedure(list: Block, labels: string[]): string | false {
    if (list.type !== 'ordered_list' || !labels.some((text) => PROCEDURE.test(text))) return false;
    if (list.source.length > PROCEDURE_CHARS) return false;
    const steps = list.children.map((item) => this.statements(item.children, [], true));
    const write = ({ context, body }: Statement): string => [...context, body].join(': ');
    return steps.map((parts, index) => `${index + 1}. ${parts.map(write).join('; ')}`).join('\n');
  }

  /** What a block says, the same however its lines were wrapped or indented. */
  #bodies(block: Block): string[] {
    if (block.type === 'front_matter' || block.type === 'hr') return [];
    const { source } = block;
    if (isCode(block)) {
      const indent = new RegExp(`\\n[ \\t]{0,${source.search(/\S|$/)}}`, 'g');
      const lines = source.replace(indent, '\n').trim().split('\n');
      return [lines.map((line) => line.trimEnd()).join('\n')];
    }
    if (block.type === 'html_block' && /^\s*<!--.*-->\s*$/s.test(source)) return [];
    const lines = source
      .split('\n')
      .map((line) => (block.type === 'blockquote' ? line.replace(/^[\s>]+/, '') : line))
      .map((line) => line.replace(/\s+/g, ' ').trim())
      .filter((line) => line && !BOILERPLATE.test(line));
    // Some files hold one fact to a line, without bullets.
    const apart = lines.length >= 3 && lines.every((line) => /^[^a-z].*[.!]$/.test(line));
    return apart || lines.length === 0 ? lines : [lines.join(' ')];
  }
}
