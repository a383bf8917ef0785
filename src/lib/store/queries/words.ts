/** What the keyword index can be asked for. Terms hold only letters and digits. */

export interface Words {
  /** In the query syntax of FTS5. */
  expression: string;
}

const joined = (parts: Words[], operator: string): Words => ({
  expression: `(${[...new Set(parts.map(({ expression }) => expression))].join(` ${operator} `)})`,
});

/** The quotes keep a term such as `NOT` a word. With `open`, the last term may go on. */
export const phrase = (terms: string[], open = false): Words => ({
  expression: `"${terms.join(' ')}"${open ? '*' : ''}`,
});
export const anyWords = (parts: Words[]): Words => joined(parts, 'OR');
export const allWords = (parts: Words[]): Words => joined(parts, 'AND');
export const nearby = (a: Words, b: Words, distance: number): Words => ({
  expression: `NEAR(${a.expression} ${b.expression}, ${distance})`,
});
