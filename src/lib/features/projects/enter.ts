import type { Checkout } from '../../shared/checkout';
import { MemoraError } from '../../shared/errors';
import type { Store } from '../../store/store';
import { locate } from './locate';

export interface Entered {
  name: string;
  /** The record to file its memories under, so that they stay with it if a merge is undone. */
  id: string;
}

/**
 * The project that a name or a checkout leads to. What is new about the checkout goes into the log.
 * A caller that `reads` founds no project, or every folder in which an agent starts would be one.
 * One that `rehearses` leaves no trace at all.
 */
export function enter(
  store: Store,
  place: string | Checkout,
  intent: 'writes' | 'reads' | 'rehearses',
  lease?: string,
): Entered {
  if (typeof place === 'string') {
    const records = store.projects.current;
    return { name: records.nameOf(place), id: records.ownerOf(place) };
  }
  const { id, name, isNew, changes } = locate(store, place);
  if (changes.length === 0 || intent === 'rehearses' || (isNew && intent === 'reads'))
    return { name, id };
  try {
    // Under a request of its own, the hub holds it back on a full disk and does not fail the call.
    store.log.write({ request: store.randomId(), tool: 'projects', lease }, (tx) =>
      tx.changeProjects(...changes),
    );
  } catch (error) {
    const full = error instanceof MemoraError && error.code === 'storage_full';
    if (!full || intent === 'writes') throw error;
  }
  return { name, id };
}
