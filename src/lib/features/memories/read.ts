import { invalid } from '../../shared/errors';
import { LIMITS } from '../../shared/limits';
import type { Follow } from '../../search/follow';
import type { Memory } from '../../model/memory';
import type { Store } from '../../store/store';
import { preview } from '../../shared/preview';
import { formatTime } from '../../shared/time';
import { withImages, withoutImages } from '../images/attachments';
import type { Call } from '../call';
import {
  capped,
  estimateTokens,
  LEAST_TEXT_TOKENS,
  page,
  pageText,
  type Paging,
  type TextPaging,
} from '../results/paging';
import {
  mentionsOf,
  toRecord,
  toView,
  viewWarnings,
  warningOf,
  type View,
  type ViewedRecord,
  type Warned,
} from '../results/records';
import { beside, relatedTo, type Related } from '../results/related';

export interface Revision {
  content: string;
  written_at: string;
  agent?: string;
}

export interface Detail extends ViewedRecord, Partial<Related> {
  /** The memory that each `#42` in the text meant when it was written. */
  mentions?: { text: string; id: number }[];
  unlisted_mentions?: number;
  /** The versions of its chain, oldest first. */
  history?: ViewedRecord[];
  /** The texts that this version had before it was edited, oldest first. */
  revisions?: Revision[];
}

interface ReadRequest {
  memory_id: number;
  follow: Follow;
  include_images?: boolean;
  fields?: string[];
  revision?: number;
  content_offset?: number;
  offset?: number;
}

type Read = { memory: Detail; requested_id?: number } & Paging & TextPaging & Warned;

/** In an agent's result, another version or an earlier text is cut to this. */
const ASIDE_CHARS = 2_000;

export function readMemory(call: Call, args: ReadRequest): Read {
  const { store } = call;
  const { present } = store;
  if (args.follow === 'active') {
    throw invalid(
      'follow',
      '"active" is for lists and searches. Use latest, full_history or all.',
      'invalid_follow',
    );
  }
  const named = args.follow === 'all' ? present.requireAny(args.memory_id) : undefined;
  const asked = named && named.trashedAt !== null ? named : present.require(args.memory_id);
  const follows = args.follow === 'latest' && args.revision === undefined;
  const memory = (follows && present.byUids(present.chains.heads(asked.uid))[0]) || asked;
  const view: View = { content_mode: 'full', preview_chars: 0, fields: args.fields };

  const whole = toRecord(
    store,
    args.include_images ? withImages(call, memory) : withoutImages(memory),
  );
  if (args.revision !== undefined) {
    whole.content = revisionOf(store, memory, args.revision).content;
    whole.outdated = whole.outdated?.filter(({ text }) => whole.content.includes(text));
  }
  const detail: Detail = toView(whole, view);
  if (!args.fields?.length) {
    Object.assign(detail, beside(call, relatedTo(store, memory)));
    const mentions = Object.entries(mentionsOf(present, memory));
    const { shown, left } = capped(call, mentions, LIMITS.linksPerRecord);
    if (shown.length > 0)
      detail.mentions = shown.map(([digits, id]) => ({ text: `#${digits}`, id }));
    if (left > 0) detail.unlisted_mentions = left;
  }
  const reserved = estimateTokens({ ...detail, content: '' }) + LEAST_TEXT_TOKENS;
  const history =
    args.follow === 'full_history'
      ? historyOf(call, memory, view, args.offset, reserved)
      : undefined;

  const used = history ? estimateTokens(history) : 0;
  const { record, paging } = pageText(call, detail, args.content_offset, used);
  if (paging.more && args.revision) paging.more += ` Keep revision: ${args.revision}.`;
  return {
    memory: { ...record, ...history?.lists } as Detail,
    ...(memory.number !== args.memory_id && { requested_id: args.memory_id }),
    ...history?.paging,
    ...paging,
    ...warningOf(viewWarnings(view)),
  };
}

function revisionsOf(store: Store, memory: Memory): Revision[] {
  return store.history.revisions(memory).map(({ content, at, agent }) => ({
    content,
    written_at: formatTime(at),
    agent: agent ?? undefined,
  }));
}

function revisionOf(store: Store, memory: Memory, place: number): Revision {
  const revisions = revisionsOf(store, memory);
  const revision = revisions[place - 1];
  if (!revision)
    throw invalid('revision', `#${memory.number} has had ${revisions.length} texts, not ${place}.`);
  return revision;
}

/** The chain and the earlier texts, paged as one list. */
function historyOf(
  call: Call,
  memory: Memory,
  view: View,
  offset = 0,
  used = 0,
): { lists: Pick<Detail, 'history' | 'revisions'>; paging: Paging } {
  const { store } = call;
  const family = store.present.chains.family(memory.uid);
  const all: (string | Revision)[] = [
    ...(family.length > 1 ? family : []),
    ...revisionsOf(store, memory).slice(0, -1),
  ];
  const chars = call.paged ? ASIDE_CHARS : LIMITS.contentChars * 2;
  const render = (item: string | Revision): ViewedRecord | Revision => {
    if (typeof item !== 'string') return { ...item, content: preview(item.content, chars) };
    const version = withoutImages(store.present.byUid(item)!);
    return toView(toRecord(store, { ...version, content: preview(version.content, chars) }), view);
  };
  const { items, paging } = page(call, all.slice(offset), offset, render, false, used);
  const history = items.filter((item) => 'id' in item);
  const revisions = items.filter((item) => 'written_at' in item);
  return {
    lists: { ...(history.length > 0 && { history }), ...(revisions.length > 0 && { revisions }) },
    paging,
  };
}
