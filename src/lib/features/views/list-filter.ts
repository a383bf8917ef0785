/** What the app's lists can be narrowed by, beyond the scope that they share with the graph. */
import type { NoteKind } from '../../model/kinds';
import { ANCHORED, anchoredWithin } from '../../store/queries/anchors';
import { onBranch } from '../../store/queries/branches';
import {
  allOf,
  importedFrom,
  ofMainKind,
  PINNED,
  withNumbers,
  type Where,
} from '../../store/queries/conditions';
import { inScope, type Scope } from './cards';

export interface ListFilter extends Scope {
  note?: NoteKind;
  pinned: boolean;
  /** Of these three, `*` means any. */
  anchor?: string;
  branch?: string;
  source?: string;
  ids?: number[];
}

const one = (name: string): string | undefined => (name === '*' ? undefined : name);

export function passing(filter: ListFilter): Where {
  const { note, pinned, anchor, branch, source, ids } = filter;
  return allOf(
    inScope(filter),
    note && ofMainKind(note),
    pinned && PINNED,
    anchor && (one(anchor) ? anchoredWithin(anchor) : ANCHORED),
    branch && onBranch(one(branch)),
    source && importedFrom(one(source)),
    ids && withNumbers(ids),
  );
}
