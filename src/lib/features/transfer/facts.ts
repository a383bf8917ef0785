/** Splits an agent's memory file into facts that can each be read alone. */
import { isList, parseBlocks, type Block } from '../../text/markdown';
import { claimsOf } from '../documents/parts';
import { sectionsOf } from '../documents/sections';
import { preview } from '../../shared/preview';
import type { RuleScope } from '../../shared/rule-files';
import { sentences } from '../../text/statements';
import type { Redactor } from '../../text/redact';

export interface Fact {
  /** The statement, after the headings and lead-ins that say what it is about. */
  text: string;
  /** All the headings above it. */
  headings: string[];
  line: number;
}

export interface SplitOptions {
  /** Whether the file's title names a subject. That of a CLAUDE.md only names the project. */
  titled: boolean;
  /** Given for a rule file. Each fact then says where it holds. */
  scope?: RuleScope;
  /** Whether a file that an index line points to is imported too. */
  hasFile(name: string): boolean;
  redactor: Redactor;
}

interface Statement {
  context: string[];
  body: string;
  line: number;
}

/** Marks a line that names on purpose what the repository no longer has. */
export const UNCHECKED = '<!-- memora-ignore -->';

const CONTEXT_CHARS = 120;
const LEAD_IN_CHARS = 200;
/** A list stays one fact up to this length, where its items cannot stand alone. */
const WHOLE_LIST_CHARS = 2_000;

/** Headings that say nothing of the subject, and would only keep equal facts apart. */
const EMPTY_HEADING =
  /^(?:(?:project|auto|key|important|general|other|more|additional|session)[ -])?(?:memory|memories|notes?|misc(?:ellaneous)?|general|other|overview|facts|learnings|index|notizen|sonstiges|allgemeines|(?:claude|agents|gemini|memory)\.md)$/i;
const PROCEDURE =
  /\b(?:steps|procedure|process|how to|checklist|runbook|schritte|ablauf|anleitung)\b/i;
/** Claude Code follows a memory with these, and they mean nothing without it. */
const SEQUEL = /^[*_]*(?:why|how to apply|reason|warum|grund)[*_]*:/i;
const INDEX_LINE = /^\[[^\]]*\]\(([^)\s]+\.md)\)/;
/** What `/init` puts at the top of every CLAUDE.md, and a line that only includes another file. */
const BOILERPLATE =
  /^This file provides guidance to .{0,80} in this repository\.$|^@\S+\.(?:md|markdown|md[cx]|txt)$/;

export function splitFacts(
  original: string,
  options: SplitOptions,
): { facts: Fact[]; frontMatter: Map<string, string> } {
  // Before splitting, since half of a private key is not recognised as one.
  const text = options.redactor
    .text(original.replaceAll('\u00a0', ' ').replaceAll(UNCHECKED, ''))
    .replace(/^([ \t]*)[•◦▪][ \t]/gm, '$1- ');
  const blocks = parseBlocks(text, 'the file');
  const frontMatter = readFrontMatter(blocks[0]);
  const titles = blocks.filter(({ heading }) => heading?.depth === 1);
  const title = titles.length === 1 && !options.titled ? label(titles[0]!.heading!.title) : '';
  const name = frontMatter.get('name')?.replace(/^(?:user|feedback|project|reference)[_-]/, '');
  const subject = name && !name.includes(' ') ? name.replace(/[_-]/g, ' ') : name;
  const place = options.scope?.length
    ? [preview(`In ${options.scope.join(', ')}`, CONTEXT_CHARS)]
    : [];
  const splitter = new Splitter(options);

  const facts = sectionsOf(blocks).flatMap(({ path, line, blocks, hasSubsections }): Fact[] => {
    const headings = path.map((heading) => label(heading));
    // Some write a rule as a heading, with nothing below it.
    const alone =
      blocks.length === 0 && !hasSubsections && path.at(-1)?.split(' ')[2] !== undefined;
    // Right above a rule, even a title may be its lead-in: `# Never do this`.
    const leadsIn = options.scope !== undefined && path.length === 1;
    const context = (alone ? headings.slice(0, -1) : headings).filter(
      (heading, depth) =>
        !EMPTY_HEADING.test(heading) && (depth > 0 || heading !== title || leadsIn),
    );
    if (subject && titles.length === 0) context.unshift(label(subject));
    context.unshift(...place);
    const statements: Statement[] = alone
      ? [{ context, body: path.at(-1)!, line }]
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
  if (facts.length === 0 && description)
    facts.push({ text: [...place, description].join(': '), headings: [], line: 1 });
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

function label(text: string, chars = CONTEXT_CHARS): string {
  return preview(text, chars)
    .replace(/\*\*([^*/][^*]*)\*\*/g, '$1')
    .replace(/:$/, '')
    .trim();
}

/** A paragraph that only introduces what follows: `Never commit:` or `**Testing**`. */
function isLeadIn(body: string): boolean {
  return body.length <= CONTEXT_CHARS && /:[*_]*$|^\*\*[^*.]+\*\*$/.test(body);
}

/** The words before a list, for each of its items. Its start may say "never", and its end "for example". */
function leadInOf(paragraph: string): string {
  const [first = '', ...rest] = sentences(paragraph);
  const ends = [first, ...rest.slice(-1)].map((end) => preview(end, LEAD_IN_CHARS)).join(' … ');
  const words = paragraph.length > LEAD_IN_CHARS ? ends : paragraph;
  return label(words.replace(/\s*\n\s*/g, ' '), Infinity).replace(/(?<!\.)\.$/, '');
}

/** Whether a lead-in is a fact by itself too, as it has a whole sentence. */
function saysSomething(paragraph: string): boolean {
  return paragraph.length > LEAD_IN_CHARS || /[.!?。](?:\s|$)|\n/.test(paragraph);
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
    /** The context of the last list, which goes on after a code block or with another marker. */
    let inner = context;
    for (const block of blocks) {
      const { line } = block;
      if (!isList(block) && block.type !== 'table') {
        for (const [index, body] of this.#bodies(block, inItem).entries()) {
          const last = open ?? (SEQUEL.test(body) ? found.at(-1) : undefined);
          const belongs =
            inItem || isCode(block) || SEQUEL.test(body) || isLeadIn(last?.body ?? '');
          if (last && belongs) last.body += `\n${body}`;
          else if (isCode(block)) found.push({ context: inner, body, line });
          else found.push((open = { context: (inner = context), body, line: line + index }));
        }
        continue;
      }
      const whole =
        isList(block) &&
        this.#asOneFact(block, [...context.slice(-1), open?.body ?? ''], open?.body);
      if (whole && open) open.body += `\n${whole}`;
      else if (whole) found.push({ context: inner, body: whole, line });
      else {
        // Whether a paragraph governs the list below it is a matter of meaning, so it always does.
        if (open) inner = [...context, leadInOf(open.body)];
        const parts = isList(block)
          ? block.children.flatMap((item) => this.#item(item, inner))
          : this.#rows(block, inner);
        if (open && !saysSomething(open.body) && parts.length > 0) found.pop();
        for (const part of parts) found.push(part);
      }
      open = undefined;
    }
    return found;
  }

  #item(item: Block, context: string[]): Statement[] {
    const found = this.statements(item.children, context, true);
    const target = found.length === 1 && INDEX_LINE.exec(found[0]!.body)?.[1];
    return target && this.options.hasFile(target) ? [] : found;
  }

  #rows(table: Block, context: string[]): Statement[] {
    const [header, ...rows] = table.children;
    return rows.flatMap((row) =>
      claimsOf({ ...table, children: [header!, row] }, this.options.redactor, [])
        .filter(({ kind }) => kind === 'claim')
        .map(({ body }) => ({ context, body: body.replaceAll('\n', '; '), line: row.line })),
    );
  }

  /** Numbered steps, whose order is what they say, and a list whose lead-in is too long to repeat. */
  #asOneFact(list: Block, labels: string[], leadIn = ''): string | false {
    const ordered = list.type === 'ordered_list';
    const steps = ordered && labels.some((text) => PROCEDURE.test(text));
    if (!steps && leadIn.length <= LEAD_IN_CHARS) return false;
    if (list.source.length > WHOLE_LIST_CHARS) return false;
    const items = list.children.map((item) => this.statements(item.children, [], true));
    const write = ({ context, body }: Statement): string => [...context, body].join(': ');
    return items
      .map((parts, index) => `${ordered ? `${index + 1}.` : '-'} ${parts.map(write).join('; ')}`)
      .join('\n');
  }

  /** What a block says, the same however its lines were wrapped or indented. */
  #bodies(block: Block, inItem: boolean): string[] {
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
      .filter((line) => line && !BOILERPLATE.test(line) && (inItem || !/^@\S+$/.test(line)));
    // Some files hold one fact to a line, without bullets.
    const apart = lines.length >= 3 && lines.every((line) => /^[^a-z].*[.!]$/.test(line));
    return apart || lines.length === 0 ? lines : [lines.join(' ')];
  }
}
