/** A file's text: where it defines a name, and where that definition ends, which its indentation tells. */
import {
  COMMENT,
  definedWithin,
  HOLDER,
  indentOf,
  namesDefinedBy,
  type Definition,
} from './definitions';
import { hashOf, unformatted } from './hashes';

const MAX_LINES = 2_000;
/** A longer class is like a file: nearly every commit edits some part that a note on it does not mean. */
const MAX_CLASS_LINES = 100;
const SKETCH_LINES = 8;

const CLOSES = /^(?:[)\]}]|(?:end|fi|done|esac)\b)/;
/** These stand at the margin of a block in braces, and do not end it: labels and the preprocessor. */
const AT_MARGIN = /^(?:\w+:$|#\w)/;

export class Source {
  readonly lines: string[];
  readonly #defined = new Map<string, Definition[]>();
  #hashes: Set<string> | undefined;
  #quoted: Set<number> | undefined;

  constructor(text: string) {
    this.lines = text.split(/\r\n?|\n/);
  }

  /** Every line that defines the name. */
  definitionsOf(name: string): Definition[] {
    let found = this.#defined.get(name);
    if (!found) {
      found = this.lines.flatMap((text, line) => {
        if (!text.includes(name) || !namesDefinedBy(text).includes(name) || this.#isQuoted(line))
          return [];
        const defined = definedWithin(text, this.lines[line + 1] ?? '', this.enclosing(line));
        return defined?.name === name ? [{ ...defined, line }] : [];
      });
      this.#defined.set(name, found);
    }
    return found;
  }

  /** The lines that open the blocks around a line, the nearest first. */
  enclosing(line: number): string[] {
    const found: string[] = [];
    for (
      let above = line - 1, indent = indentOf(this.lines[line]!);
      above >= 0 && indent > 0;
      above--
    ) {
      const text = this.lines[above]!;
      if (indentOf(text) >= indent || this.#isQuoted(above)) continue;
      const own = text.trim();
      // What opens a block may have begun on an earlier line, as a long signature does.
      if (
        !own ||
        COMMENT.test(own) ||
        /^(?:[){>]|where\b|#\w|(?:public|private|protected):)/.test(own)
      )
        continue;
      found.push(text);
      indent = indentOf(text);
    }
    return found;
  }

  /** The lines of a definition, without comments, docstrings and empty ones. */
  bodyOf({ line }: Definition): string[] {
    const body = [this.lines[line]!];
    const indent = indentOf(body[0]!);
    let quote = openQuote(body[0]!);
    let isDocstring = false;
    let inBraces = body[0]!.trimEnd().endsWith('{');
    for (const next of this.lines.slice(line + 1, line + MAX_LINES)) {
      const text = next.trim();
      if (quote) {
        if (!isDocstring) body.push(next);
        if (text.includes(quote)) quote = undefined;
        continue;
      }
      if (!text || COMMENT.test(text)) continue;
      isDocstring = /^r?"""/.test(text) && body.at(-1)!.trimEnd().endsWith(':');
      if (isDocstring) {
        quote = openQuote(text);
        continue;
      }
      if (inBraces && AT_MARGIN.test(text)) {
        body.push(next);
        continue;
      }
      // A brace on a line of its own, and a list in YAML, stand right below what they belong to.
      const goesOn =
        CLOSES.test(text) ||
        /^(?:\{$|where\b)/.test(text) ||
        (text.startsWith('- ') && body[0]!.trimEnd().endsWith(':'));
      const depth = indentOf(next) - indent;
      if (depth < 0 || (depth === 0 && !goesOn)) break;
      body.push(next);
      quote = openQuote(text);
      inBraces ||= depth === 0 && text.endsWith('{');
      if (depth === 0 && CLOSES.test(text) && !/[{([:]$/.test(text)) break;
    }
    if (body.length > MAX_CLASS_LINES && HOLDER.test(body[0]!.trim())) body.length = 1;
    return body.map((text) => text.slice(Math.min(indent, indentOf(text))));
  }

  /** A few of its lines, as hashes. Files that have most lines in common have most of these. */
  get sketch(): string {
    return [...this.#lineHashes()].sort().slice(0, SKETCH_LINES).join('');
  }

  /** The share of another file's sketch that this one holds. */
  resembles(sketch: string): number {
    const wanted = sketch.match(/.{5}/g) ?? [];
    return wanted.filter((hash) => this.#lineHashes().has(hash)).length / (wanted.length || 1);
  }

  /** Whether a line lies in a long string, such as a docstring. Quotes that do not pair up hide nothing. */
  #isQuoted(line: number): boolean {
    if (!this.#quoted) {
      this.#quoted = new Set();
      let isOpen = false;
      for (const [place, text] of this.lines.entries()) {
        if (isOpen) this.#quoted.add(place);
        if (text.includes('"""') && text.split('"""').length % 2 === 0) isOpen = !isOpen;
      }
      if (isOpen) this.#quoted.clear();
    }
    return this.#quoted.has(line);
  }

  #lineHashes(): Set<string> {
    return (this.#hashes ??= new Set(
      this.lines
        .slice(0, MAX_LINES)
        .map(unformatted)
        .filter((line) => /[\p{L}\p{N}]/u.test(line))
        .map((line) => hashOf(line, 5)),
    ));
  }
}

/** The quote with which a line leaves a string open. Inside that, indentation means nothing. */
function openQuote(line: string): string | undefined {
  const quotes = /[=(]\s*\w*`$/.test(line.slice(-80).trimEnd()) ? ['`'] : ['"""', "'''"];
  return quotes.find((quote) => line.split(quote).length % 2 === 0);
}
