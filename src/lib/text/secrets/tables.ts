/** Secrets in tables, named by their column or their row: Markdown, aligned, tab-separated and CSV. */
import type { Finding } from './finding';
import { judge, roleOf, wordsOf, type Role } from './names';
import { wordAt, type Word } from './words';

const DELIMITERS = ['|', '\t', '  ', ';', ','];
const LABEL_CHARS = 60;
const LABEL_WORDS = 5;

interface Cell {
  text: string;
  start: number;
}

/** Documents and imports spell a row out, as in `Setting: db password; Value: X`, or with a line for each cell. */
const SPELLED_LABEL = /: ([^\n:;]{1,60})(?=; |\n)/g;
const SPELLED_CELL = /(?:; |\n)(\p{Lu}[\p{L} ]{0,30}): (\S[^\n]{0,300}?)(?=; |\n|$)/uy;
const SPELLED_CELLS = 6;

export function* findInSpelledRows(text: string): Generator<Finding> {
  for (const label of text.matchAll(SPELLED_LABEL)) {
    const role = labelOf({ text: label[1]! });
    SPELLED_CELL.lastIndex = label.index + label[0].length;
    for (let count = 0; role && count < SPELLED_CELLS; count++) {
      const [, column, cell] = SPELLED_CELL.exec(text) ?? [];
      if (!cell) break;
      const value = onlyValue({ text: cell, start: SPELLED_CELL.lastIndex - cell.length });
      // A list of settings looks the same: "Auth: password; Host: web001".
      const tie = count === 0 && /^(?:Value|Wert)$/.test(column!) ? 'assigned' : 'near';
      const found = value && judge(value, role, tie);
      if (found) yield found;
    }
  }
}

export function* findInTables(text: string): Generator<Finding> {
  let header: { delimiter: string; roles: (Role | undefined)[] } | undefined;
  for (const { 0: line, index } of text.matchAll(/^.*$\r?/gm)) {
    if (header && !line.trim().includes(header.delimiter)) header = undefined;
    const delimiter = header?.delimiter ?? DELIMITERS.find((sign) => line.trim().includes(sign));
    if (!delimiter) continue;
    const cells = cellsOf(line, index, delimiter);
    const roles = cells.map(labelOf);
    // Commas, semicolons and spaces are in prose too, so only a header with its columns makes them a table.
    const isTable = delimiter === '|' || delimiter === '\t';
    if (!isTable && cells.length !== header?.roles.length) header = undefined;

    let ofRow: { role: Role; column: number } | undefined;
    for (const [column, cell] of cells.entries()) {
      const value = onlyValue(cell);
      const ofColumn = header?.roles[column];
      const role = ofColumn ?? ofRow?.role;
      const tie = ofColumn || ofRow?.column === column - 1 ? 'assigned' : 'near';
      const found =
        value &&
        role &&
        judge(value, value.followsUser && role === 'login' ? 'password' : role, tie);
      if (found) yield found;
      else if (isTable && roles[column]) ofRow = { role: roles[column], column };
    }
    if (!header && (isTable || (roles.some(Boolean) && cells.every(isLabel))))
      header = { delimiter, roles };
  }
}

function cellsOf(line: string, offset: number, delimiter: string): Cell[] {
  let start = offset;
  const cells = line.split(delimiter === '|' ? /(?<!\\)\|/ : delimiter).map((written) => {
    const cell = {
      text: written.trim(),
      start: start + written.length - written.trimStart().length,
    };
    start += written.length + delimiter.length;
    return cell;
  });
  // Jira doubles the pipes of a header.
  if (delimiter === '  ' || line.startsWith('||')) return cells.filter(({ text }) => text);
  // Markdown's outer pipes are optional, row by row.
  return delimiter === '|' && !cells[0]!.text ? cells.slice(1) : cells;
}

const isLabel = ({ text }: Cell): boolean => /^"?[\p{L}_-]*(?: [\p{L}_-]+){0,2}"?$/u.test(text);

function labelOf({ text }: Pick<Cell, 'text'>): Role | undefined {
  if (text.length > LABEL_CHARS) return undefined;
  const label = text.replace(/\(.*/, '');
  return wordsOf(label).length <= LABEL_WORDS ? roleOf(label) : undefined;
}

/** A cell's value, unless the cell is a remark. A user may come before it, and brackets after it. */
function onlyValue(cell: Cell): (Word & { followsUser: boolean }) | undefined {
  const user = /^\S{1,80} \/ /.exec(cell.text)?.[0] ?? '';
  const word = wordAt(cell.text, user.length, true);
  if (!word || !/^(?:$| \()/.test(cell.text.slice(word.next, word.next + 2))) return undefined;
  return { ...word, start: cell.start + word.start, followsUser: user !== '' };
}
