/** What follows every call from a checkout, whatever the tool: its notes are anchored, and show their drift. */
import { MemoraError } from '../../shared/errors';
import { isRecord } from '../../shared/json';
import type { Drift } from '../../shared/repository';
import { withNumbers, withUids } from '../../store/queries/conditions';
import type { Call } from '../call';
import { fits } from '../results/paging';
import { anchorsOf } from './anchors';
import { standingsOfNotes } from './branches';
import { driftOf } from './drift';

type Shown = { id: number; drift?: Drift[]; branch?: string };

/** A record has one of these keys, or, where `fields` leaves only its id, stands under one of those. */
const TEXTS = ['content', 'content_preview', 'preview'];
const HOLDERS = ['memory', 'memories', 'results', 'history'];

/** Changes `result` in place, and gives its warnings. The call has done its work, and must not fail now. */
export async function meetCheckout(
  call: Call,
  written: Set<string>,
  result: unknown,
): Promise<string[]> {
  const { present } = call.store;
  try {
    if (written.size > 0) await anchorsOf(call, present.select(withUids([...written])), 'written');
    const records = recordsIn(result);
    if (records.length === 0) return [];
    const memories = present
      .select(withNumbers(records.map(({ id }) => id)))
      .filter(({ uid }) => !written.has(uid));
    const [drifts, standings] = await Promise.all([
      driftOf(call, memories),
      standingsOfNotes(call, memories),
    ]);
    if (drifts.size + standings.size === 0) return [];

    const byNumber = new Map(memories.map((memory) => [memory.number, memory]));
    for (const record of records) {
      const memory = byNumber.get(record.id);
      if (!memory) continue;
      record.drift = drifts.get(memory.uid);
      record.branch = standings.get(memory.uid) === 'landed' ? undefined : memory.branch?.branch;
    }
    const warnings = fits(call, result) ? [] : shorten(call, records, result);
    // The figure counts its own digits.
    for (let pass = 0; pass < 2 && isRecord(result) && 'budget_used' in result; pass++)
      result.budget_used = JSON.stringify(result).length;
    return warnings;
  } catch (error) {
    if (!(error instanceof MemoraError)) throw error;
    return [`The notes were not compared with the checkout: ${error.message}`];
  }
}

/** A page that was full before its drift gives up the details, from its end. */
function shorten(call: Call, records: Shown[], result: unknown): string[] {
  const drifted = records.filter(({ drift }) => drift);
  for (let kept = drifted.length; kept > 1 && !fits(call, result);) {
    kept >>= 1;
    for (const record of drifted.slice(kept))
      record.drift = record.drift!.slice(0, 1).map(({ anchor, state }) => ({ anchor, state }));
  }
  return drifted.length > 1 ? ['Some drift is shortened to fit. memory_get has all of it.'] : [];
}

function recordsIn(value: unknown, holder = '', found: Shown[] = []): Shown[] {
  if (Array.isArray(value)) for (const item of value) recordsIn(item, holder, found);
  if (!isRecord(value)) return found;
  const isShown = HOLDERS.includes(holder) || TEXTS.some((key) => key in value);
  if (typeof value.id === 'number' && isShown) found.push(value as Shown);
  // Metadata is the user's, whatever it looks like.
  for (const [key, inner] of Object.entries(value))
    if (key !== 'metadata') recordsIn(inner, key, found);
  return found;
}
