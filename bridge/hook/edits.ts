/** Which files a tool call reads or is about to change, and what it would add to them. */
import { readFileSync, statSync } from 'node:fs';
import { isRecord } from '../../src/lib/shared/json';
import { textOf } from './transcript';

export interface Touch {
  /** As the client gives them. */
  paths: string[];
  /** What each file would gain. Absent for a reading. */
  added?: string[];
}

const MAX_FILE_BYTES = 2 ** 20;

export function touchOf(tool: string, input: Record<string, unknown>): Touch | undefined {
  const path = textOf(input.file_path) || textOf(input.notebook_path);
  const changing = (text: string): Touch => ({ paths: [path], added: [text] });
  // A model without the tool gives its patch to the shell.
  if (tool === 'apply_patch' || tool === 'Bash') return readPatch(textOf(input.command));
  if (!path) return undefined;
  switch (tool) {
    case 'Read':
      return { paths: [path] };
    case 'Edit':
      return changing(replacement(input));
    case 'MultiEdit':
      return changing([input.edits].flat().filter(isRecord).map(replacement).join('\n'));
    case 'Write':
      return changing(addedLines(heldAt(path), textOf(input.content)));
    case 'NotebookEdit':
      return changing(input.edit_mode === 'delete' ? '' : textOf(input.new_source));
  }
}

const replacement = (edit: Record<string, unknown>): string =>
  addedLines(textOf(edit.old_string), textOf(edit.new_string));

/** What is there already, or only moves, is no reason to refuse an edit. */
function addedLines(before: string, after: string): string {
  const held = new Set(before.split('\n').map((line) => line.trim()));
  return after
    .split(/\r?\n/)
    .filter((line) => !held.has(line.trim()))
    .join('\n');
}

function heldAt(path: string): string {
  try {
    const stats = statSync(path);
    return stats.isFile() && stats.size <= MAX_FILE_BYTES ? readFileSync(path, 'utf8') : '';
  } catch {
    return '';
  }
}

function readPatch(command: string): Touch | undefined {
  const start = command.indexOf('*** Begin Patch');
  if (start < 0) return undefined;
  const [, ...parts] = command.slice(start).split(/^\*\*\* (?:Add|Update|Delete) File: (.+)$/m);
  const [paths, added]: [string[], string[]] = [[], []];
  for (let at = 0; at < parts.length; at += 2) {
    const lines = parts[at + 1]!.split(/\r?\n/);
    const marked = (sign: string): string =>
      lines.flatMap((line) => (line.startsWith(sign) ? line.slice(1) : [])).join('\n');
    paths.push(parts[at]!.trim());
    added.push(addedLines(marked('-'), marked('+')));
  }
  return paths.length > 0 ? { paths, added } : undefined;
}
