/** Finds a document's versions and their fragments. */
import { invalid, MemoraError } from '../../shared/errors';
import { allOf, ALL_PROJECTS, visibleTo, where } from '../../store/state/filters';
import type { Memory } from '../../model/memory';
import type { Snapshot, Where } from '../../store/state/snapshot';
import { DOCUMENT_FRAGMENT, DOCUMENT_ROOT } from '../../model/documents';

/** A root without its text, which may be megabytes. */
export interface Version {
  uid: string;
  number: number;
  project: string;
  version: number;
  trashed: boolean;
}

/** The roots with a key, those in the trash too, oldest version first. */
export function versionsOf({ db }: Snapshot, key: string, scope: Where): Version[] {
  return db
    .all<Version>(
      `SELECT uid, number, project, trashed_at IS NOT NULL AS trashed,
         CAST(coalesce(metadata ->> 'document_version', 1) AS INTEGER) AS version
       FROM memories m
       WHERE metadata ->> 'type' = '${DOCUMENT_ROOT}' AND metadata ->> 'document_key' = ? AND ${scope.sql}
       ORDER BY version, hlc`,
      key,
      ...scope.values,
    )
    .map((row) => ({ ...row, trashed: Boolean(row.trashed) }));
}

/** The live versions that a key means to a project: its own, or else the global ones. Never none. */
export function requireVersions(
  present: Snapshot,
  key: string,
  project: string,
  version?: number,
): Version[] {
  const seen = versionsOf(present, key, visibleTo(project));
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
      ? `Its versions: ${all.map((root) => root.version).join(', ')}.`
      : `memory_list with metadata_filters: {"type":"${DOCUMENT_ROOT}"} shows the documents.`;
  const name = `${version === undefined ? '' : `version ${version} of the `}document ${JSON.stringify(key)}`;
  throw new MemoraError('not_found', `document_key: there is no ${name}. ${advice}`, {
    document_key: key,
  });
}

/** The condition that a memory is a fragment of this root, wherever it is. */
export function fragmentOf(root: string): Where {
  return allOf(
    where(`m.uid IN (SELECT source FROM links WHERE target = ? AND type = 'extends')`, root),
    where(`m.metadata ->> 'type' = ?`, DOCUMENT_FRAGMENT),
  );
}

/** The uid of the root that a memory is, or is a fragment of. */
export function rootOf({ db }: Snapshot, { uid, metadata }: Memory): string | undefined {
  if (metadata.type === DOCUMENT_ROOT) return uid;
  if (metadata.type !== DOCUMENT_FRAGMENT) return undefined;
  return db.value<string>(`SELECT target FROM links WHERE source = ? AND type = 'extends'`, uid);
}
