import type { Draft } from '../../model/payloads';
import { eligible } from '../../search/follow';
import { rankHybrid, type Query } from '../../search/rank';
import { where } from '../../store/db/sql';
import { allOf, visibleTo, type Where } from '../../store/queries/conditions';
import type { Memory } from '../../model/memory';
import type { Store } from '../../store/store';
import { fingerprint } from '../../text/digest';

/** A text that a fact is compared with: a memory, or in a dry run an earlier fact of the call. */
export interface Candidate extends Draft {
  uid: string;
  similarity: number;
}

/** On held-out histories, eight name a fifth more of the missed updates than five. */
export const CANDIDATES = 8;

/**
 * A neighbour is worth the judge's time from a cosine that lies `behind` the best one, kept within
 * these bounds. The first always is. On held-out histories that spares half of the pairs.
 */
const WORTH_JUDGING = { behind: 0.2, from: 0.2, to: 0.45 };

/** Documents are replaced as a whole, and sections only give structure. */
const COMPARABLE = where(
  `coalesce(m.metadata ->> 'type', '') NOT IN ('document_root', 'document_fragment', 'section')`,
);

/** A memory that is judged late meets only those that were there when it came. */
function pool(project: string, before?: Memory): Where {
  const earlier = before
    ? where('(m.hlc, m.number) < (?, ?)', before.hlc, before.number)
    : where('1');
  return allOf(visibleTo(project), eligible('active'), COMPARABLE, earlier);
}

/** The current memories that equal the fact after normalising. */
export function equalTexts(store: Store, fact: Draft, before?: Memory): Candidate[] {
  const same = where(
    'm.text_id IN (SELECT id FROM texts WHERE fingerprint = ?)',
    fingerprint(fact.content),
  );
  return store.present
    .select(allOf(same, pool(fact.project, before)))
    .map((memory) => ({ ...memory, similarity: 1 }));
}

export function nearTexts(store: Store, fact: Draft, query: Query, before?: Memory): Candidate[] {
  const scope = store.textIds(store.present, pool(fact.project, before));
  const near = rankHybrid(store, query, scope, CANDIDATES);
  const { behind, from, to } = WORTH_JUDGING;
  const best = Math.max(...near.map(({ similarity }) => similarity));
  const least = Math.max(from, Math.min(to, best - behind));
  return near
    .filter(({ similarity }, place) => place === 0 || similarity === 0 || similarity >= least)
    .map(({ textId, similarity }) => ({ ...store.present.byText(textId)!, similarity }));
}
