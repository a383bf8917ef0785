import type { Memory } from '../../model/memory';
import type { Hit } from '../../search/follow';
import { preview } from '../../shared/preview';
import { allOf, CURRENT, not, visibleTo, withUid } from '../../store/queries/conditions';
import { matching } from '../../store/queries/filters';
import type { Store } from '../../store/store';
import { pathOf } from '../organise/hierarchy';

export interface Placement {
  suggestions?: { tags?: string[]; hierarchy?: string[][]; hierarchy_hint?: string };
  new_hierarchy_path?: string;
  existing_similar_paths?: string[][];
  hint?: string;
}

/** A neighbour must be this near for its tags and section to be worth suggesting. */
const KINDRED_SIMILARITY = 0.5;

/** Where a new memory might belong, going by its neighbours. It only suggests. */
export function placementOf(store: Store, memory: Memory, near: Hit[]): Placement {
  const kin = near.filter(({ score }) => score >= KINDRED_SIMILARITY).map((hit) => hit.memory);
  const kinPaths = distinct(kin.map(pathOf).filter((path) => path.length > 0));
  const kinTags = distinct(
    kin.filter(({ metadata }) => !metadata.type).flatMap(({ tags }) => tags),
  );
  const path = pathOf(memory);
  const suggestions = {
    ...(memory.tags.length === 0 && kinTags.length > 0 && { tags: kinTags.slice(0, 5) }),
    ...(path.length === 0 &&
      kinPaths.length > 0 && {
        hierarchy: kinPaths,
        hierarchy_hint: 'Similar memories are filed there. Set metadata.hierarchy to join them.',
      }),
  };
  const placement: Placement = Object.keys(suggestions).length > 0 ? { suggestions } : {};
  if (path.length === 0) return placement;

  const others = allOf(visibleTo(memory.project), CURRENT, not(withUid(memory.uid)));
  const below = allOf(others, matching({ metadata_filters: { hierarchy: path } }, store.now()));
  if (store.present.has(below)) return placement;

  const squeeze = (segments: string[]): string =>
    (segments.at(-1) ?? '').toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');
  const alike = store.tallies.paths(others).filter((other) => {
    const [a, b] = [squeeze(other), squeeze(path)];
    return Math.min(a.length, b.length) >= 3 && (a.includes(b) || b.includes(a));
  });
  const similar = distinct([...alike, ...kinPaths]).slice(0, 5);
  if (similar.length === 0) return placement;
  return {
    ...placement,
    new_hierarchy_path: `No other memory is under ${preview(path.join(' > '), 200)}.`,
    existing_similar_paths: similar,
    hint: 'If one of these paths was meant, move the memory with memory_update.',
  };
}

function distinct<T>(values: T[]): T[] {
  return [...new Map(values.map((value) => [JSON.stringify(value), value])).values()];
}
