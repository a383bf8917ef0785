/** Reads from a transcript how much work has been done since anything was saved. */
import { parseObject } from '../../src/lib/protocol/handshake';
import { isRecord } from '../../src/lib/shared/json';
import { itemOf } from './rollout';
import { readTail, textOf } from './transcript';

export interface Work {
  edits: number;
  /** Calls of any tool but the memory's, edits included. */
  calls: number;
  /** The size of the transcript. */
  end: number;
}

interface Use {
  id: unknown;
  name: string;
  input?: unknown;
  failed?: boolean;
  files?: number;
}

const MAX_BYTES = 16 * 2 ** 20;

const SUBSTANTIAL = { edits: 3, calls: 12 };

const EDITS = ['Edit', 'MultiEdit', 'Write', 'NotebookEdit', 'apply_patch'];
const SAVING = '(?:absorb|create\\w*|update|store_document)';
const SAVING_TOOL = new RegExp(`(?:^|__)memory_${SAVING}$`);
const SAVING_COMMAND = new RegExp(`\\bmemora (?:add|call (?:memory_)?${SAVING})\\b`);

export function isSubstantial({ edits, calls }: Work): boolean {
  return edits >= SUBSTANTIAL.edits || calls >= SUBSTANTIAL.calls;
}

/** Counts from the byte `from`, or from the last save after it. */
export function unsavedWork(path: string, from: number): Work {
  const { holding, end } = readTail(path, MAX_BYTES, from);
  const records = holding('"tool_use"', '"is_error"', '_call"', '"item_completed"');
  const uses = [...claudeUses(records), ...codexUses(records)];
  const since = uses
    .slice(uses.findLastIndex((use) => saves(use) && !use.failed) + 1)
    .filter(({ name }) => !/(?:^|__)memory_/.test(name));
  const edits = since
    .filter(({ name, failed }) => EDITS.includes(name) && !failed)
    .reduce((sum, { files = 1 }) => sum + files, 0);
  return { edits, calls: since.length, end };
}

function saves({ name, input }: Use): boolean {
  const { dry_run, command, cmd } = isRecord(input) ? input : {};
  if (SAVING_TOOL.test(name)) return String(dry_run) !== 'true';
  return SAVING_COMMAND.test([command, cmd].flat().map(textOf).join(' '));
}

function claudeUses(records: Record<string, unknown>[]): Use[] {
  const blocks = records
    .flatMap(({ message }) => (isRecord(message) ? message.content : []))
    .filter(isRecord);
  const failed = new Set(blocks.flatMap((block) => (block.is_error ? [block.tool_use_id] : [])));
  return blocks
    .filter(({ type }) => type === 'tool_use')
    .map(({ id, name, input }) => ({ id, name: textOf(name), input, failed: failed.has(id) }));
}

/** The model's own calls, and the items that Codex completed, which also cover the calls of a model's script. */
function codexUses(records: Record<string, unknown>[]): Use[] {
  return [...new Map(records.flatMap(codexUse).map((use) => [use.id ?? use, use])).values()];
}

function codexUse(record: Record<string, unknown>): Use[] {
  const call = isRecord(record.payload) ? record.payload : {};
  if (call.type === 'function_call' || call.type === 'custom_tool_call') {
    const input = parseObject(textOf(call.arguments));
    return call.name === 'exec' ? [] : [{ id: call.call_id, name: textOf(call.name), input }];
  }
  const item = itemOf(record);
  const use = { id: item.id, failed: item.status !== 'completed' };
  switch (item.type) {
    case 'CommandExecution':
      return [{ ...use, name: 'shell', input: item }];
    case 'FileChange':
      return [{ ...use, name: 'apply_patch', files: Object.keys(item.changes ?? {}).length }];
    case 'McpToolCall':
      return [{ ...use, name: textOf(item.tool), input: item.arguments }];
    default:
      return [];
  }
}
