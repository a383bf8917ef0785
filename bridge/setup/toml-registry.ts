/** Codex's `config.toml`. Its own `mcp add` can write only some of an entry's keys. */
import { isDeepStrictEqual } from 'node:util';
import { parse, stringify, TomlError } from 'smol-toml';
import { getStaticTOMLValue, parseTOML, type AST } from 'toml-eslint-parser';
import { isObject } from './json-file';
import { NAME, type Entry, type Registry } from './server';
import { UserFile } from './user-file';

const SERVERS = 'mcp_servers';

/** Large integers stay exact, and the objects are plain ones. */
const read = (text: string): Record<string, unknown> =>
  structuredClone(parse(text, { integersAsBigInt: 'asNeeded' }));

export function tomlRegistry(path: string): Registry {
  const file = new UserFile(path);
  let config: Record<string, unknown>;
  try {
    config = read(file.text);
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    throw file.unreadable(`is not valid TOML in line ${error.line}.`);
  }
  const servers = config.mcp_servers ?? {};
  if (!isObject(servers)) throw file.unreadable('must have a table as "mcp_servers".');

  return {
    path,
    held: servers[NAME],
    edit(entry, what, details) {
      const text = withEntry(file.text, file.eol, entry);
      // The edit stands only if the parser finds nothing else changed.
      const expected = { ...servers, [NAME]: entry };
      if (!entry) delete expected[NAME];
      if (!readsAs(text, { ...config, mcp_servers: expected }))
        throw file.unreadable(
          `cannot be edited safely. Give each server a table of its own, as [mcp_servers.NAME].`,
        );
      return file.change(text, what, details);
    },
  };
}

function readsAs(text: string, expected: object): boolean {
  try {
    return isDeepStrictEqual({ mcp_servers: {}, ...read(text) }, expected);
  } catch {
    return false;
  }
}

const keyOf = ({ key }: AST.TOMLKeyValue): string[] => getStaticTOMLValue(key);

function withEntry(text: string, eol: string, entry: Entry | undefined): string {
  const nodes = parseTOML(text, { tomlVersion: '1.1' }).body[0].body;
  const whole = nodes.find(
    (node): node is AST.TOMLKeyValue =>
      node.type === 'TOMLKeyValue' && isDeepStrictEqual(keyOf(node), [SERVERS]),
  )?.value;
  // Nothing may be added to an inline table from outside.
  if (whole?.type === 'TOMLInlineTable') {
    const at = whole.body.findIndex((member) => keyOf(member)[0] === NAME);
    if (at >= 0) return withEntry(withoutMember(text, whole, at), eol, entry);
    if (!entry) return text;
    const end = whole.body.at(-1)?.range[1];
    const member = `${end ? ', ' : ''}${NAME} = ${inline(entry)}`;
    return (
      text.slice(0, end ?? whole.range[0] + 1) + member + text.slice(end ?? whole.range[0] + 1)
    );
  }
  const rest = withoutLines(text, ourLines(nodes));
  if (!entry) return rest;
  const table = stringify({ [SERVERS]: { [NAME]: entry } }).trim();
  const space = rest === '' ? '' : rest.endsWith('\n') ? eol : eol + eol;
  return rest + space + `${table}\n`.replaceAll('\n', eol);
}

function withoutMember(text: string, { body }: AST.TOMLInlineTable, at: number): string {
  const [start, end] = body[at]!.range;
  return at > 0
    ? text.slice(0, body[at - 1]!.range[1]) + text.slice(end)
    : text.slice(0, start) + text.slice(end).replace(/^\s*,[ \t]*/, '');
}

function inline(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(inline).join(', ')}]`;
  if (!isObject(value)) return stringify({ v: value }).trim().slice('v = '.length);
  const members = Object.entries(value).map(
    ([key, inner]) => `${/^[\w-]+$/.test(key) ? key : inline(key)} = ${inline(inner)}`,
  );
  return `{ ${members.join(', ')} }`;
}

/** The lines of Memora's entry, counted from 1, whether it is a table, an inline one or dotted keys. */
function ourLines(nodes: AST.TOMLTopLevelTable['body']): Set<number> {
  const isOurs = (path: unknown[]): boolean => path[0] === SERVERS && path[1] === NAME;
  const linesOf = (pair: AST.TOMLKeyValue, table: unknown[] = []): number[] => {
    const { start, end } = pair.loc;
    const lines = Array.from({ length: end.line - start.line + 1 }, (_, at) => start.line + at);
    return isOurs([...table, ...keyOf(pair)]) ? lines : [];
  };
  return new Set(
    nodes.flatMap((node) =>
      node.type === 'TOMLKeyValue'
        ? linesOf(node)
        : [
            ...(isOurs(node.resolvedKey) ? [node.loc.start.line] : []),
            ...node.body.flatMap((pair) => linesOf(pair, node.resolvedKey)),
          ],
    ),
  );
}

/** The blank lines before one of them go too. Comments stay. */
function withoutLines(text: string, numbers: Set<number>): string {
  const kept: string[] = [];
  for (const [at, line] of text.split(/(?<=\n)/).entries()) {
    if (!numbers.has(at + 1)) kept.push(line);
    else while (kept.at(-1)?.trim() === '') kept.pop();
  }
  return kept.join('');
}
