/** Codex's `config.toml`, for when `codex` is not on the PATH or would drop the user's own keys. */
import { isDeepStrictEqual } from 'node:util';
import { parse, stringify, TomlError } from 'smol-toml';
import { isObject } from './json-file';
import { NAME, type Entry, type Registry } from './server';
import { UserFile } from './user-file';

const key = (name: string): string => String.raw`\s*(?:${name}|"${name}"|'${name}')\s*`;
const OUR_HEADER = new RegExp(String.raw`^\s*\[${key('mcp_servers')}\.${key(NAME)}[\].]`);
const HEADER = /^\s*\[\[?[^,]+\]\s*(?:#.*)?\s*$/;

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
      const text = withEntry(file, entry);
      // The edit goes by lines, so it stands only if the parser finds nothing else changed.
      const expected = { ...servers, [NAME]: entry };
      if (!entry) delete expected[NAME];
      if (!readsAs(text, { ...config, mcp_servers: expected }))
        throw file.unreadable(
          `cannot be edited safely: each server needs a [mcp_servers.NAME] table.`,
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

function withEntry({ text, eol }: UserFile, entry: Entry | undefined): string {
  const kept: string[] = [];
  // Comments and blank lines belong to the table that follows them.
  let gap: string[] = [];
  let ours = false;
  for (const line of text.split(/(?<=\n)/)) {
    if (/^\s*(?:#|$)/.test(line)) {
      gap.push(line);
      continue;
    }
    if (HEADER.test(line)) ours = OUR_HEADER.test(line);
    kept.push(...(ours ? gap.filter((held) => held.trim()) : [...gap, line]));
    gap = [];
  }
  const rest = [...kept, ...gap].join('');
  if (!entry) return rest;
  const table = stringify({ mcp_servers: { [NAME]: entry } }).trim();
  const space = rest === '' ? '' : rest.endsWith('\n') ? eol : eol + eol;
  return rest + space + `${table}\n`.replaceAll('\n', eol);
}
