/** Turns a transcript into passages, as it is read. */
import { statSync } from 'node:fs';
import { basename } from 'node:path';
import { clipped, type Passage } from '../../src/lib/shared/suggestions';
import { readClaude } from './claude';
import { readCodex } from './codex';
import { linesOf } from './lines';
import { stringOf } from './turn';

export interface Tally {
  /** The files that held a conversation of this repository, and their size. */
  conversations: number;
  bytes: number;
  /** Lines that were passed over: of an unknown shape, not JSON, or too long to hold. */
  unknown: number;
  broken: number;
  oversized: number;
}

export const emptyTally = (): Tally => ({
  conversations: 0,
  bytes: 0,
  unknown: 0,
  broken: 0,
  oversized: 0,
});

/** A shorter reply tells of no attempt and its failure. */
const LEAST_REPLY_CHARS = 50;
const BEFORE_CHARS = 2_000;
const TAIL_BYTES = 64 * 1024;

/** A slice would keep the whole of its string in memory. */
const copy = (text: string): string => structuredClone(text);

/** In whole lines, so that no secret loses the name by which it is known. */
function endOf(reply: string): string {
  const start = reply.length > BEFORE_CHARS ? reply.indexOf('\n', reply.length - BEFORE_CHARS) : 0;
  return start < 0 ? '' : copy(reply.slice(start));
}

const turnsOf = (record: Record<string, unknown>): ReturnType<typeof readClaude> =>
  'payload' in record ? readCodex(record) : readClaude(record);

/** A conversation belongs to the folder in which it began. Reading ends as soon as that is another's. */
export async function* passagesIn(
  path: string,
  isOurs: (cwd: string) => boolean,
  tally: Tally,
): AsyncGenerator<Passage> {
  const { mtimeMs, size } = statSync(path);
  const passedOver = { unknown: 0, broken: 0, oversized: 0 };
  let [ours, ref, at] = [false, '', mtimeMs];
  let [before, interrupted]: [string | undefined, boolean] = [undefined, false];

  for await (const lines of linesOf(path)) {
    for (const line of lines) {
      const turns = typeof line === 'string' ? undefined : turnsOf(line);
      if (typeof line === 'string') passedOver[line] += 1;
      else if (!turns) passedOver.unknown += 1;
      else at = Date.parse(stringOf(line.timestamp) ?? '') || at;

      for (const { is, text = '', cwd, conversation, scripted } of turns ?? []) {
        if (scripted || (cwd && !ours && !(ours = isOurs(cwd)))) return;
        ref ||= conversation ?? '';
        if (is === 'stop') interrupted = true;
        if (!ours || is === 'stop' || is === 'other') continue;
        const passage = {
          from: is,
          ref: ref || basename(path, '.jsonl'),
          at: Math.max(0, Math.min(at, Date.now())),
          text: copy(clipped(text)),
        };
        if (is === 'prompt') yield { ...passage, before, interrupted };
        else if (text.length >= LEAST_REPLY_CHARS) yield passage;
        [before, interrupted] = [is === 'reply' ? endOf(text) : before, false];
      }
    }
  }
  if (ours) tally.conversations += 1;
  if (ours) tally.bytes += size;
  // A file that never says where it belongs is of an unknown format, and that should show.
  for (const key of ['unknown', 'broken', 'oversized'] as const) tally[key] += passedOver[key];
}

/** What a prompt that has just been typed answers. The transcript may have that prompt already. */
export async function lastExchange(
  path: string,
  prompt: string,
): Promise<Pick<Passage, 'before' | 'interrupted'>> {
  const start = Math.max(0, statSync(path).size - TAIL_BYTES);
  let [before, interrupted]: [string | undefined, boolean] = [undefined, false];
  for await (const lines of linesOf(path, start)) {
    for (const { is, text } of lines.flatMap((line) =>
      typeof line === 'string' ? [] : (turnsOf(line) ?? []),
    )) {
      if (is === 'reply') before = endOf(text ?? '');
      if (is !== 'other' && text !== prompt) interrupted = is === 'stop';
    }
  }
  return { before, interrupted };
}
