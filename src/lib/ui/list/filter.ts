/** The filters of a list, as the address has them. */
import { isNoteKind } from '../../model/kinds';
import { param, scopeFromUrl } from '../url';
import { knownDrift } from './drift';
import type { ListArguments } from './feed.svelte';

/** Those that have no field in the toolbar. `*` means any. */
export const FACETS = {
  pinned: { name: 'Pinned', any: 'Pinned' },
  drift: { name: 'Drift', any: 'Drifted' },
  branch: { name: 'Branch', any: 'From a branch' },
  source: { name: 'Source', any: 'From a file' },
  anchor: { name: 'Anchor', any: 'Anchored in the code' },
};
export type Facet = keyof typeof FACETS;

const DRIFT_STATES = ['gone', 'moved', 'changed'];

/** For `pinned`, and for a `drift` that names no state, any value means `*`. */
export function facetOf(facet: Facet): string | undefined {
  const value = param(facet);
  const isSwitch = facet === 'pinned' || (facet === 'drift' && !DRIFT_STATES.includes(value ?? ''));
  return value && isSwitch ? '*' : value;
}

export const FILTERS = ['q', 'weak', 'project', 'type', 'kind', 'tag', ...Object.keys(FACETS)];

export const isNarrowed = (): boolean => FILTERS.some((name) => param(name)?.trim());

export function listFromUrl(): ListArguments & ReturnType<typeof scopeFromUrl> {
  const [query, kind, drift] = [param('q')?.trim() || undefined, param('kind'), facetOf('drift')];
  const drifted = (): number[] =>
    [...knownDrift()].flatMap(([id, all]) =>
      drift === '*' || all.some(({ state }) => state === drift) ? id : [],
    );
  return {
    ...scopeFromUrl(),
    query,
    weak: Boolean(query && param('weak')),
    note: isNoteKind(kind) ? kind : undefined,
    pinned: Boolean(param('pinned')),
    anchor: param('anchor'),
    branch: param('branch'),
    source: param('source'),
    ids: drift ? drifted() : undefined,
  };
}
