/** Search hits as results show them. An agent searches often, so a page of them is kept short. */
import type { SearchResult } from '../../search/search';
import type { Call } from '../call';
import { fitRecord, page, type Paging } from './paging';
import { round, toRecord, toView, viewWarnings, warningOf } from './records';
import type { View, ViewedRecord, Warned } from './records';

export interface Found {
  score: number;
  memory: ViewedRecord;
}

export interface SearchResults extends Paging, Warned {
  count: number;
  /** Bare records instead, when `fields` is given without `score`. */
  results: Found[];
}

type HitView = Omit<View, 'preview_chars'> & { preview_chars?: number; offset: number };

/** Unless the caller gives a length, the previews of a page share what its other keys leave of this. */
const PAGE = { hits: 10, charsPerHit: 345 };
/** The least holds a statement. The best hits get more while there is room. */
const PREVIEW_CHARS = { least: 90, most: 300 };

export function toResults(
  call: Call,
  { hits, snapshot, matcher, warnings }: SearchResult,
  view: HitView,
): SearchResults {
  const bare = view.fields?.length && !view.fields.includes('score');
  const records = hits.map(({ memory }) => toRecord(call.store, memory, snapshot));
  const render = (place: number, chars: number): Found | ViewedRecord => {
    const { memory, score } = hits[place]!;
    const excerpt = view.content_mode === 'preview' ? matcher.excerpt(memory, chars) : undefined;
    const viewed = fitRecord(call, toView(records[place]!, view, excerpt));
    const shown = view.fields?.length ? viewed : withoutBlanks(viewed);
    return bare ? shown : { score: round(score), memory: shown };
  };

  const size = (value: unknown): number => JSON.stringify(value).length;
  const brief = hits.map((_, place) => render(place, view.preview_chars ?? PREVIEW_CHARS.least));
  const shares = view.content_mode === 'preview' && view.preview_chars === undefined;
  let room = shares ? PAGE.charsPerHit * Math.max(PAGE.hits, hits.length) - size(brief) : 0;
  const all = brief.map((hit, place) => {
    if (room <= 0) return hit;
    const fuller = render(place, Math.min(PREVIEW_CHARS.most, PREVIEW_CHARS.least + room));
    room -= size(fuller) - size(hit);
    return fuller;
  });

  const { items, paging } = page(call, all, view.offset, (hit) => hit);
  const warning = warningOf([...warnings, ...viewWarnings(view)]);
  return { count: items.length, results: items as Found[], ...paging, ...warning };
}

function withoutBlanks(record: ViewedRecord): ViewedRecord {
  const { kind, metadata, updated_at } = record;
  return {
    ...record,
    kind: kind === 'fact' ? undefined : kind,
    metadata: metadata ?? undefined,
    updated_at: updated_at ?? undefined,
  };
}
