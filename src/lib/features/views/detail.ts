import { isShownIn } from '../../model/kinds';
import type { Metadata } from '../../model/payloads';
import { isCurrentMemory, type Memory } from '../../model/memory';
import type { Store } from '../../store/store';
import { imagesOf, srcOf } from '../images/image';
import { mentionsOf } from '../results/records';
import { linksOf, nearTo } from '../results/related';
import { toCard, type Card } from './cards';
import type { Anchor } from '../../shared/repository';
import { isRecord } from '../../shared/json';
import { liveText, type Quote } from '../../model/lineage';

/** One text of a chain: a memory as it stands, or as it stood before an edit. */
export interface Version {
  id: number;
  uid: string;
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
  /** What it names in its repository. */
  anchors: Pick<Anchor, 'name' | 'path' | 'symbol'>[];
  updatedAt: number | null;
  /** The memory that it was collapsed into as a duplicate. */
  sameAs?: number;
  /** The latest, oldest first. */
  versions: Version[];
  hasEarlier: boolean;
  links: { type: string; card: Card }[];
  /** Links beyond those listed. */
  moreLinks: number;
  similar: Card[];
}

const ASIDE_CHARS = 160;

function stateOf(memory: Memory): Version['state'] {
  if (memory.trashedAt !== null) return 'trashed';
  if (memory.sameAs !== null) return 'duplicate';
  return isCurrentMemory(memory) ? 'current' : 'superseded';
}

/** The texts of a memory's chain, oldest first. Of a long one, the last, and more than `count`. */
function versionsOf({ present, history }: Store, memory: Memory, count: number): Version[] {
  const live = present.chains.family(memory.uid);
  const family = present.byUids(live.slice(-count - 1));
  if (!live.includes(memory.uid)) {
    family.push(memory);
    family.sort((a, b) => a.hlc - b.hlc);
  }
  return family.flatMap((member) => {
    const mentions = mentionsOf(present, member);
    return history.revisions(member).map(({ content, at, agent }, index, all): Version => ({
      id: member.number,
      uid: member.uid,
      text: content,
      mentions,
      at,
      agent,
      state: index < all.length - 1 ? 'edited' : stateOf(member),
    }));
  });
}

export function detailOf(
  store: Store,
  memory_id: number,
  most: { versions: number; links: number },
): MemoryDetail {
  const { present } = store;
  const memory = present.requireAny(memory_id);
  const versions = isShownIn('history', memory) ? versionsOf(store, memory, most.versions) : [];
  const cardOf = (id: number): Card => toCard(present, present.byNumber(id)!, ASIDE_CHARS);
  const metadata = { ...memory.metadata };
  delete metadata.images;
  const links = linksOf(store, memory);
  const anchors = store.anchors.of([memory.uid]).get(memory.uid)?.anchors ?? [];
  const live = liveText(memory);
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
    anchors: anchors
      .filter(({ name }) => live.includes(name))
      .map(({ name, path, symbol }) => ({ name, path, symbol })),
    updatedAt: memory.updatedAt,
    sameAs: memory.sameAs === null ? undefined : present.byUid(memory.sameAs)?.number,
    versions: versions.slice(-most.versions),
    hasEarlier: versions.length > most.versions,
    links: links
      .slice(0, most.links)
      .map(({ id, edge_type }) => ({ type: edge_type, card: cardOf(id) })),
    moreLinks: Math.max(0, links.length - most.links),
    similar: nearTo(store, memory, links).map(({ id }) => cardOf(id)),
  };
}
