/**
 * A fragment is as current as the root that it `extends`, and hidden while there is no such root. So
 * one change to a root publishes, replaces or trashes a whole version of a document.
 */
import type { Database } from '../db/database';
import { DOCUMENT_FRAGMENT, DOCUMENT_ROOT } from '../../model/documents';
import { head } from '../../shared/preview';
import type { Folded, FoldedMemory } from '../../model/fold';
import type { Tables } from './tables';

const GIST_CHARS = 200;

/** The root that a memory follows. A fragment that was trashed by itself follows none. */
export function partOf({ memory, links }: Folded): string | null {
  if (memory?.metadata.type !== DOCUMENT_FRAGMENT || memory.trashedAt !== null) return null;
  return [...links].find(([, type]) => type === 'extends')?.[0] ?? null;
}

/** Updates the fragments that are, or follow, the memory `uid`; without one, all of them. */
export function followRoots(db: Database, { memories }: Tables, uid?: string): void {
  const state = `(SELECT iif(count(*), r.trashed_at, f.created_at), coalesce(r.superseded, 0)
    FROM ${memories} r WHERE r.uid = f.part_of)`;
  const update = `UPDATE ${memories} AS f SET (trashed_at, superseded) = ${state}
    WHERE part_of IS NOT NULL AND (trashed_at, superseded) IS NOT ${state}`;
  if (uid === undefined) db.run(update);
  else db.run(`${update} AND (uid = ?1 OR part_of = ?1)`, uid);
}

/** What the indexes hold in place of a root's text, which its fragments carry already. */
export function gistOf({ metadata, revisions }: FoldedMemory): string | null {
  if (metadata.type !== DOCUMENT_ROOT || !metadata.fragment_count) return null;
  const title = metadata.document_title ?? revisions.at(-1)!.content;
  return `Document ${String(metadata.document_key)}: ${head(String(title), GIST_CHARS)}`;
}
