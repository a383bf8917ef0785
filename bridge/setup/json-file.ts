import { isDeepStrictEqual } from 'node:util';
// The package's main file is UMD, which cannot be bundled.
import * as jsonc from 'jsonc-parser/lib/esm/main.js';
import type { Step } from './plan';
import { UserFile } from './user-file';

export type Path = (string | number)[];

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** Edits a JSON file in place, so that its comments, order and indentation stay. */
export class JsonFile {
  readonly #file: UserFile;
  #text: string;
  #edited = false;

  /** A `transient` file is deleted once it holds nothing. */
  constructor(
    path: string,
    private readonly transient = false,
  ) {
    this.#file = new UserFile(path);
    this.#text = this.#file.text.trim() ? this.#file.text : '{}\n';
    const errors: jsonc.ParseError[] = [];
    const root = jsonc.parseTree(this.#text, errors, { allowTrailingComma: true });
    if (errors[0]) {
      const line = this.#text.slice(0, errors[0].offset).split('\n').length;
      const problem = jsonc.printParseErrorCode(errors[0].error);
      throw this.#file.unreadable(`is not valid JSON: ${problem} in line ${line}.`);
    }
    if (root?.type !== 'object') throw this.#file.unreadable('does not hold a JSON object.');
  }

  /** A copy of the value, which must be of the given type if it is there. */
  get(path: Path, type?: 'object' | 'array'): unknown {
    let node = jsonc.parseTree(this.#text);
    for (const key of path) {
      const twins = node?.children?.filter(({ children }) => children?.[0]?.value === key) ?? [];
      // The client would read the last of them, and the editor would change the first.
      if (node?.type === 'object' && twins.length > 1)
        throw this.#file.unreadable(`has "${key}" twice.`);
      node = node && jsonc.findNodeAtLocation(node, [key]);
    }
    if (node && type && node.type !== type)
      throw this.#file.unreadable(`must have an ${type} as "${path.join('.')}".`);
    return node && structuredClone(jsonc.getNodeValue(node));
  }

  /** Undefined removes the value. The index -1 appends to an array. */
  set(path: Path, value: unknown): void {
    if (isDeepStrictEqual(this.get(path), value)) return;
    const indent = /^[ \t]+(?=")/m.exec(this.#text)?.[0] ?? '  ';
    const formattingOptions = {
      insertSpaces: !indent.includes('\t'),
      tabSize: indent.includes('\t') ? 4 : indent.length,
      eol: this.#file.eol,
    };
    this.#text =
      value === undefined
        ? without(this.#text, path)
        : jsonc.applyEdits(
            this.#text,
            jsonc.modify(this.#text, path, value, { formattingOptions }),
          );
    this.#edited = true;
  }

  change(what: string, details?: string[]): Step[] {
    const text = /^\{\s*\}$/.test(this.#text.trim()) && this.transient ? '' : this.#text;
    return this.#edited ? this.#file.change(text, what, details) : [];
  }
}

/** The library's own removal takes the neighbours' comments along, and can leave broken JSON. */
function without(text: string, path: Path): string {
  const value = jsonc.findNodeAtLocation(jsonc.parseTree(text)!, path);
  if (!value) return text;
  const node = value.parent!.type === 'property' ? value.parent! : value;
  const siblings = node.parent!.children!;
  const before = siblings[siblings.indexOf(node) - 1];
  const commaAfter = ({ offset, length }: jsonc.Node): number | undefined => {
    const scanner = jsonc.createScanner(text, true);
    scanner.setPosition(offset + length);
    scanner.scan();
    return text[scanner.getTokenOffset()] === ',' ? scanner.getTokenOffset() : undefined;
  };
  const comma = commaAfter(node) ?? (before && commaAfter(before));

  const end = node.offset + node.length;
  const head = text.slice(0, node.offset).trimEnd();
  // A line comment needs the line break that follows it.
  const keepsBreak = /\/\/[^\n]*$/.test(head) && !/^,?[ \t]*\r?\n/.test(text.slice(end));
  const start = keepsBreak ? node.offset : head.length;
  const edits = [{ offset: start, length: end - start, content: '' }];
  if (comma !== undefined) edits.push({ offset: comma, length: 1, content: '' });
  return jsonc.applyEdits(text, edits);
}
