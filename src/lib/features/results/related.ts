/** What a memory is linked to, and what is near it in meaning. */
import type { Memory } from '../../model/memory';
import { neighbours } from '../../search/neighbours';
import { LIMITS } from '../../shared/limits';
import type { Store } from '../../store/store';
import type { Call } from '../call';
import { capped } from './paging';
import { round, type Ref } from './records';

export interface Related {
  related: Ref[];
  more_related?: string;
}

const RELATED_SIMILARITY = 0.3;

export function linksOf({ present }: Store, { uid }: Memory): Ref[] {
  return present.edges(uid).map(({ number, type }) => ({ id: number, score: 1, edge_type: type }));
}

/** The nearest neighbours that are not among the links. They are computed, and never stored. */
export function nearTo(store: Store, memory: Memory, links: Ref[]): Ref[] {
  return neighbours(store, memory)
    .filter(
      (hit) => hit.score >= RELATED_SIMILARITY && !links.some(({ id }) => id === hit.memory.number),
    )
    .map((hit) => ({
      id: hit.memory.number,
      score: Math.min(0.9998, round(hit.score)),
      edge_type: 'related_to',
    }));
}

/** A memory's links, then its neighbours. */
export function relatedTo(store: Store, memory: Memory): Ref[] {
  const links = linksOf(store, memory);
  return [...links, ...nearTo(store, memory, links)];
}

/** The start of that list, as it goes beside a record. */
export function beside(call: Call, refs: Ref[]): Related {
  const { shown, left } = capped(call, refs, LIMITS.linksPerRecord);
  if (left === 0) return { related: shown };
  return {
    related: shown,
    more_related: `Call memory_related with offset: ${shown.length} for ${left} more.`,
  };
}
