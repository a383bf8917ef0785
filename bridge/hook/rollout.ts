/** What Codex leaves out of its events, and has only in its transcript. */
import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { isRecord } from '../../src/lib/shared/json';
import { readTail, textOf } from './transcript';

type Item = Record<string, unknown>;

/** A command's record holds its output. */
const MAX_BYTES = 2 ** 19;

/** What Codex says that it has done, with the id of the turn. */
export function itemOf({ payload }: Record<string, unknown>): Item {
  const isDone = isRecord(payload) && payload.type === 'item_completed';
  return isDone && isRecord(payload.item) ? { ...payload.item, turn: payload.turn_id } : {};
}

function lastItem(transcript: string, type: string, fits: (item: Item) => boolean): Item {
  const items = readTail(transcript, MAX_BYTES).holding(`"${type}"`).map(itemOf);
  return items.findLast((item) => item.type === type && fits(item)) ?? {};
}

/** In its plan mode a turn ends with the plan, and no tool is called. */
export function proposedPlan(transcript: string, turn: string): string {
  return textOf(lastItem(transcript, 'Plan', (item) => item.turn === turn).text);
}

export function commandRun(
  transcript: string,
  id: string,
): { failed: boolean; read: string[] } | undefined {
  const run = lastItem(transcript, 'CommandExecution', (item) => item.id === id);
  if (typeof run.exit_code !== 'number') return undefined;
  const cwd = textOf(run.cwd);
  const folder = cwd.startsWith('file:') ? fileURLToPath(cwd) : cwd;
  const read = [run.parsed_cmd]
    .flat()
    .filter(isRecord)
    .filter(({ type, path }) => type === 'read' && path)
    .map(({ path }) => resolve(folder, textOf(path)));
  return { failed: run.exit_code !== 0, read };
}
