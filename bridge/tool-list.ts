import type { Tool } from '@modelcontextprotocol/sdk/types.js';
import { MemoraError } from '../src/lib/shared/errors';
import { readTools, type ToolEntry } from './installation';

/** The Python Memora's profiles, without the `memory_` prefix. Both gain review, which absorb needs. */
const AGENT =
  'create create_issue create_todo absorb get update list_compact semantic_search hybrid_search related link stats review'.split(
    ' ',
  );
const LEADER = [
  ...AGENT,
  ...'create_section delete list digest store_document get_document tags'.split(' '),
];

/** Claude Code reads a tool's description only on demand. These two must be at hand unasked. */
const ALWAYS_LOADED = ['memory_absorb', 'memory_hybrid_search'];

const among =
  (names: string[]) =>
  (tool: ToolEntry): boolean =>
    names.includes(tool.name.replace('memory_', ''));

const PROFILES: Record<string, Record<string, (tool: ToolEntry) => boolean>> = {
  MEMORA_TOOLS: { core: ({ audience }) => audience === 'core', all: () => true },
  MEMORA_TOOL_PROFILE: { agent: among(AGENT), leader: among(LEADER), full: () => true },
};

/** What `tools/list` shows. A tool that it leaves out can still be called. */
export function listedTools(env: NodeJS.ProcessEnv): Tool[] {
  const variable = Object.keys(PROFILES).find((name) => env[name]) ?? 'MEMORA_TOOLS';
  const profile = env[variable]?.trim().toLowerCase() || 'core';
  const profiles = PROFILES[variable]!;
  if (!Object.hasOwn(profiles, profile)) {
    throw new MemoraError(
      'invalid_setting',
      `${variable} must be one of ${Object.keys(profiles).join(', ')}, but is "${profile}".`,
    );
  }
  return readTools()
    .filter((tool) => tool.audience !== 'people' && profiles[profile]!(tool))
    .map(({ name, description, inputSchema, effect }) => ({
      name,
      description,
      inputSchema,
      annotations: {
        ...(effect === 'reads'
          ? { readOnlyHint: true }
          : { destructiveHint: effect === 'destroys' }),
        openWorldHint: false,
      },
      ...(ALWAYS_LOADED.includes(name) && { _meta: { 'anthropic/alwaysLoad': true } }),
    }));
}
