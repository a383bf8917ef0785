/** What waits for a person: doubts, and contradictions. */
import { liveText } from '../../model/lineage';
import type { Memory } from '../../model/memory';
import { invalid } from '../../shared/errors';
import { preview } from '../../shared/preview';
import type { OpenDoubt } from '../../store/rows';
import type { Snapshot } from '../../store/state/snapshot';
import { describeChange } from '../../text/differences';
import type { Call } from '../call';
import { page, type Paging } from '../results/paging';
import { round } from '../results/records';

export interface ReviewItem {
  kind: 'doubt' | 'contradiction';
  memory_id: number;
  match_id: number;
  preview: string;
  match_preview: string;
  /** Set where `match_preview` is one statement, which alone the verdict `update` retires. */
  statement?: true;
  suspected: OpenDoubt['suspected'];
  confidence: number;
  reason: string;
  project: string;
}

export interface Listing {
  project: string;
  about?: Memory;
  limit: number;
  offset: number;
}

export const PREVIEW_CHARS = 300;

export function listOpen(
  call: Call,
  { project, about, limit, offset }: Listing,
): { count: number; total: number; items: ReviewItem[] } & Paging {
  const { present } = call.store;
  const open = present.openReviews(project, about?.uid);
  const shown = open.slice(offset, offset + limit);
  const rest = open.length > offset + limit;
  const { items, paging } = page(call, shown, offset, (item) => toItem(present, item), rest);
  return { count: items.length, total: open.length, items, ...paging };
}

function toItem(
  present: Snapshot,
  { newer, older, suspected, confidence, reason, statement, cause }: OpenDoubt,
): ReviewItem {
  const [memory, match] = present.pair(newer, older);
  return {
    kind: present.relation(newer, older).forward === 'contradicts' ? 'contradiction' : 'doubt',
    memory_id: memory.number,
    match_id: match.number,
    preview: preview(cause?.text ?? liveText(memory), PREVIEW_CHARS),
    match_preview: preview(statement?.text ?? liveText(match), PREVIEW_CHARS),
    ...(statement && { statement: true }),
    suspected,
    confidence: round(confidence, 2),
    reason: reason || describeChange(match.content, memory.content),
    project: memory.project,
  };
}

export function onlyMatch(present: Snapshot, memory: Memory): Memory {
  const asked = present
    .openReviews('*', memory.uid)
    .map(({ newer, older }) => (newer === memory.uid ? older : newer));
  const suspects = present.marksBy(memory.uid).filter(({ standing }) => standing === 'suspected');
  const matches = present.byUids([
    ...new Set(asked.length > 0 ? asked : suspects.map(({ uid }) => uid)),
  ]);
  if (matches.length === 1) return matches[0]!;
  const open =
    matches.length > 0
      ? `open items with ${preview(matches.map(({ number }) => `#${number}`).join(', '), PREVIEW_CHARS)}`
      : 'no open item';
  throw invalid('match_id', `is required, as #${memory.number} has ${open}.`);
}
