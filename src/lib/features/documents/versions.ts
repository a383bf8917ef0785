import { isCurrentMemory } from '../../model/memory';
import { ALL_PROJECTS } from '../../model/projects';
import { invalid, MemoraError } from '../../shared/errors';
import {
  allOf,
  fragmentOf,
  inProject,
  not,
  TRASHED,
  visibleTo,
  type Where,
} from '../../store/queries/conditions';
import { BY_NUMBER } from '../../store/queries/orders';
import type { Version } from '../../store/rows';
import { DOCUMENT_ROOT } from '../../model/documents';
import type { Store } from '../../store/store';
import { LIMITS } from '../../shared/limits';
import type { Call } from '../call';
import { capped } from '../results/paging';

/** The key that a document has, which a caller may give with or without its file's `.md`. */
export function keyAsStored({ documents }: Store, key: string, scope: Where): string {
  const twin = key.endsWith('.md') ? key.slice(0, -3) : `${key}.md`;
  return [key, twin].find((one) => documents.versions(one, scope).length > 0) ?? key;
}

/** Where a document is current more than once: its newest version, paired with each of the others. */
export function strayVersions(
  { documents, present }: Store,
  key: string,
  project: string,
): [newest: string, stray: string][] {
  const current = present
    .byUids(documents.versions(key, inProject(project)).map(({ uid }) => uid))
    .filter(isCurrentMemory);
  return current.slice(0, -1).map(({ uid }) => [current.at(-1)!.uid, uid]);
}

/** The live versions that a key means to a project: its own, or else the global ones. Never none. */
export function requireVersions(
  store: Store,
  key: string,
  project: string,
  version?: number,
): Version[] {
  const scope = visibleTo(project);
  const seen = store.documents.versions(keyAsStored(store, key, scope), scope);
  const live = seen.filter(({ trashed }) => !trashed);
  const projects = [...new Set(live.map((root) => root.project))];
  if (project === ALL_PROJECTS && projects.length > 1) {
    throw invalid('project', `${projects.join(', ')} each have this document. Name one.`);
  }
  const all = projects.includes(project) ? live.filter((root) => root.project === project) : live;
  const asked = all.filter((root) => version === undefined || root.version === version);
  if (asked.length > 0) return asked;

  const trashed = seen.findLast((root) => version === undefined || root.version === version);
  const advice = trashed
    ? `It is in the trash: memory_restore with memory_id: ${trashed.number} brings it back.`
    : all.length > 0
      ? `Its versions: ${all.length > LIMITS.namedPerMark ? '…, ' : ''}${all
          .slice(-LIMITS.namedPerMark)
          .map((root) => root.version)
          .join(', ')}.`
      : `memory_list with metadata_filters: {"type":"${DOCUMENT_ROOT}"} shows the documents.`;
  const name = `${version === undefined ? '' : `version ${version} of the `}document ${JSON.stringify(key)}`;
  throw new MemoraError('not_found', `document_key: there is no ${name}. ${advice}`, {
    document_key: key,
  }).plainly(`There is no ${name}.`);
}

export function liveFragments(root: string): Where {
  return allOf(fragmentOf(root), not(TRASHED));
}

/** One version, or all of them. */
export function trashDocument(
  call: Call,
  document_key: string,
  version?: number,
  project?: string,
): Record<'deleted_roots' | 'deleted_fragments' | 'total_deleted', number> & {
  deleted_ids: number[];
  more?: string;
} {
  const { present } = call.store;
  const roots = requireVersions(call.store, document_key, project ?? call.project, version);
  const fragments = roots.flatMap(({ uid }) =>
    present.pluck('number', liveFragments(uid), { order: BY_NUMBER }),
  );
  const ids = [...roots.map(({ number }) => number), ...fragments];
  const { shown, left } = capped(call, ids, LIMITS.idsPerWrite);
  return call.write((tx) => {
    tx.together(() => roots.forEach(({ uid }) => tx.trash(uid)));
    return {
      deleted_roots: roots.length,
      deleted_fragments: fragments.length,
      deleted_ids: shown,
      total_deleted: ids.length,
      ...(left > 0 && { more: 'All were deleted; only the first ids are shown.' }),
    };
  });
}
