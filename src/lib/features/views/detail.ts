import { isShownIn } from '../../model/kinds';
import type { Metadata } from '../../model/payloads';
import { isCurrentMemory, type Memory } from '../../model/memory';
import type { Store } from '../../store/store';
import { imagesOf, srcOf } from '../images/image';
import { mentionsOf, relatedTo } from '../results/records';
import { toCard, type Card } from './cards';
import { isRecord } from '../../shared/json';
import type { Quote } from '../../model/lineage';

/** One text of a chain: a memory as it stands, or as it stood before an edit. */
export interface Version {
  id: number;
  text: string;
  mentions: Card['mentions'];
  at: number;
  agent: string | null;
  state: 'current' | 'superseded' | 'edited' | 'trashed' | 'duplicate';
}

export interface MemoryDetail extends Card {
  /** The parts of `text` that no longer hold, each with the number of what replaced it. */
  outdated: (Quote & { by: number })[];
  metadata: Metadata;
  images: { src: string; caption?: string }[];
  updatedAt: number | null;
  /** The memory that it was folded into as a duplicate. */
  sameAs?: number;
  /** Oldest first. */
  versions: Version[];
  links: { type: string; card: Card }[];
  /** Links beyond those listed. */
  moreLinks: number;
  similar: Card[];
}

const MAX_LINKS = 100;
const ASIDE_CHARS = 160;

function stateOf(memory: Memory): Version['state'] {
  if (memory.trashedAt !== null) return 'trashed';
  if (memory.sameAs !== null) return 'duplicate';
  return isCurrentMemory(memory) ? 'current' : 'superseded';
}

export function detailOf(store: Store, memory_id: number): MemoryDetail {
  const { present, history } = store;
  const memory = present.requireAny(memory_id);
  const live = present.chains.family(memory.uid);
  const family = live.includes(memory.uid)
    ? present.byUids(live)
    : [...present.byUids(live), memory].sort((a, b) => a.hlc - b.hlc);
  const versions = (isShownIn('history', memory) ? family : []).flatMap((member) =>
    history.revisions(member).map(({ content, at, agent }, index, all): Version => ({
      id: member.number,
      text: content,
      mentions: mentionsOf(present, member),
      at,
      agent,
      state: index < all.length - 1 ? 'edited' : stateOf(member),
    })),
  );
  const cardOf = (id: number): Card => toCard(present, present.byNumber(id)!, ASIDE_CHARS);
  const metadata = { ...memory.metadata };
  delete metadata.images;
  const related = relatedTo(store, memory);
  const links = related.filter(({ score }) => score === 1);
  return {
    ...toCard(present, memory, Infinity, memory.content),
    outdated: memory.outdated.map(({ text, start, by }) => ({
      text,
      start,
      by: present.numberOf(by)!,
    })),
    metadata,
    images: imagesOf(memory).map((image) => ({
      src: srcOf(image),
      caption: isRecord(image) && image.caption ? String(image.caption) : undefined,
    })),
    updatedAt: memory.updatedAt,
    sameAs: memory.sameAs === null ? undefined : present.byUid(memory.sameAs)?.number,
    versions,
    links: links
      .slice(0, MAX_LINKS)
      .map(({ id, edge_type }) => ({ type: edge_type, card: cardOf(id) })),
    moreLinks: Math.max(0, links.length - MAX_LINKS),
    similar: related.filter(({ score }) => score < 1).map(({ id }) => cardOf(id)),
  };
}
