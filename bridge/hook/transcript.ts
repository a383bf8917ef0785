/** Reads from a Claude Code transcript how much work has been done since anything was saved. */
import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { parseObject } from '../../src/lib/protocol/handshake';

export interface Work {
  edits: number;
  /** Calls of any tool but the memory's, edits included. */
  calls: number;
  /** The size of the transcript. */
  end: number;
}

interface Block {
  type?: unknown;
  id?: unknown;
  name?: unknown;
  input?: { command?: unknown; dry_run?: unknown };
  tool_use_id?: unknown;
  is_error?: unknown;
}

/** Transcripts grow to hundreds of megabytes, and only the latest work counts. */
const MAX_BYTES = 16 * 2 ** 20;

const SUBSTANTIAL = { edits: 3, calls: 12 };

const EDITS = /^(?:Edit|MultiEdit|Write|NotebookEdit)$/;
const SAVING = '(?:absorb|create\\w*|update|store_document)';
const SAVING_TOOL = new RegExp(`(?:^|__)memory_${SAVING}$`);
const SAVING_COMMAND = new RegExp(`\\bmemora (?:add|call (?:memory_)?${SAVING})\\b`);

export function isSubstantial({ edits, calls }: Work): boolean {
  return edits >= SUBSTANTIAL.edits || calls >= SUBSTANTIAL.calls;
}

/** Counts from the byte `from`, or from the last save after it. */
export function unsavedWork(path: string, from: number): Work {
  const { text, end } = readTail(path, from);
  const blocks = text
    .split('\n')
    .filter((line) => line.includes('"tool_use"') || line.includes('"is_error"'))
    .flatMap(blocksOf);
  const failed = new Set(blocks.flatMap((block) => (block.is_error ? [block.tool_use_id] : [])));
  const uses = blocks.filter(({ type }) => type === 'tool_use');
  const since = uses
    .slice(uses.findLastIndex((use) => saves(use) && !failed.has(use.id)) + 1)
    .filter(({ name }) => !/(?:^|__)memory_/.test(String(name)));
  const edits = since.filter(({ id, name }) => EDITS.test(String(name)) && !failed.has(id));
  return { edits: edits.length, calls: since.length, end };
}

function saves({ name, input }: Block): boolean {
  if (SAVING_TOOL.test(String(name))) return String(input?.dry_run) !== 'true';
  return typeof input?.command === 'string' && SAVING_COMMAND.test(input.command);
}

/** A line that is cut short, or of a form that is not known, holds nothing. */
function blocksOf(line: string): Block[] {
  const content = (parseObject(line)?.message as { content?: unknown } | undefined)?.content;
  return Array.isArray(content) ? (content.filter(Boolean) as Block[]) : [];
}

function readTail(path: string, from: number): { text: string; end: number } {
  const file = openSync(path, 'r');
  try {
    const end = fstatSync(file).size;
    const start = Math.max(from <= end ? from : 0, end - MAX_BYTES);
    const bytes = Buffer.alloc(end - start);
    readSync(file, bytes, 0, bytes.length, start);
    return { text: new TextDecoder().decode(bytes), end };
  } finally {
    closeSync(file);
  }
}
