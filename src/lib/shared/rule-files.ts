/** The files in which clients look for a project's rules, and where each one holds. Paths have `/`. */

/** Folders (`web/`) and globs, from the top of the repository. With none, a rule holds everywhere. */
export type RuleScope = string[];

/** The hidden folders in which clients keep rule files. */
export const CLIENT_FOLDERS = ['.claude', '.codex', '.cursor', '.gemini', '.github'];

/** What stands before the match is the folder that the file speaks for. In capitals only, since `docs/agents.md` is a document. */
const RULE_FILE = new RegExp(
  `(?<=^|/)(?:${[
    String.raw`(?:\.claude/)?CLAUDE(?:\.local)?\.md`,
    String.raw`(?:\.codex/)?AGENTS(?:\.override)?\.md`,
    String.raw`(?:\.gemini/)?GEMINI\.md`,
    String.raw`\.claude/rules/.+\.md`,
    String.raw`\.cursorrules`,
    String.raw`\.cursor/rules/.+\.mdc?`,
    String.raw`\.github/copilot-instructions\.md`,
    String.raw`\.github/instructions/.+\.instructions\.md`,
  ].join('|')})$`,
);
/** These tell what they are even away from their folder. */
const RULE_NAME = /(?:\.mdc|[.-]instructions\.md)$/;
const EVERY_FILE = /^(?:\*\*\/)?\*{1,2}(?:\.\*)?$/;

/** Whether a client reads the file as rules where it lies. */
export function isRuleFile(path: string): boolean {
  return RULE_FILE.test(path);
}

/** Whether it is one when a person picks it, wherever it lies. */
export function isNamedAsRules(path: string): boolean {
  return isRuleFile(path) || RULE_NAME.test(path);
}

const READ_BY: Record<string, RegExp> = {
  'claude-code': /(?:^|\/)(?:CLAUDE(?:\.local)?\.md$|\.claude\/rules\/)/,
  codex: /(?:^|\/)AGENTS(?:\.override)?\.md$/,
};

/** Whether the client reads a file of this name by itself. */
export function isReadBy(client: string | undefined, path: string): boolean {
  return Object.entries(READ_BY).some(([name, files]) => name === client && files.test(path));
}

/** Its folder, narrowed by the globs in its front matter. */
export function scopeOf(path: string, text: string): RuleScope {
  const folder = path.slice(0, RULE_FILE.exec(path)?.index ?? 0);
  const globs = globsIn(text);
  if (globs.length === 0 || globs.some((glob) => EVERY_FILE.test(glob)))
    return folder ? [folder] : [];
  return [...new Set(globs.map((glob) => folder + glob.replace(/^\.?\//, '')))].sort();
}

/** Where a file holds that is read for several reasons. */
export function joinScopes(scopes: RuleScope[]): RuleScope {
  return scopes.some(({ length }) => length === 0) ? [] : [...new Set(scopes.flat())].sort();
}

/** Cursor writes `globs: *.sql, db/**`, which no YAML parser takes. */
function globsIn(text: string): string[] {
  const front = /^---[ \t]*\n(.*?)\n---/s.exec(text.replace(/\r\n?/g, '\n'))?.[1] ?? '';
  if (/^alwaysApply:\s*["']?true/im.test(front)) return [];
  const value = /^(?:paths|globs|applyTo):(.*(?:\n(?:[\s\]-].*)?)*)/m.exec(front)?.[1] ?? '';
  const list = value
    .replace(/\s#.*/g, '')
    .replace(/^\s*-\s/gm, '')
    .replace(/^\s*\[(.*)\]\s*$/s, '$1')
    .replace(/["']/g, '');
  // A comma inside braces belongs to its glob.
  const globs = list.match(/(?:\{[^{}\n]*\}|[^,\n])+/g) ?? [];
  return globs.map((glob) => glob.trim()).filter((glob) => !/^(?:|null|[>|]-?)$/.test(glob));
}
