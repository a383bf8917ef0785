import { assertNotDocumentPart } from '../model/documents';
import { assertMayReplace } from '../model/items';
import type { Memory } from '../model/memory';
import { GLOBAL_PROJECT } from '../model/projects';
import { howToCall, invalid } from '../shared/errors';
import type { Snapshot } from '../store/state/snapshot';

/** Refuses an edge that would hide a memory from a project that cannot see its successor, or loop. */
export function checkSupersedes(
  snapshot: Snapshot,
  newer: Memory,
  older: Memory,
  argument: string,
): void {
  assertNotDocumentPart(older, 'supersede');
  assertNotDocumentPart(newer, 'supersede a memory with');
  assertMayReplace(newer.metadata, older, argument);
  if (newer.project !== older.project && newer.project !== GLOBAL_PROJECT) {
    throw invalid(
      argument,
      `#${older.number} belongs to project "${older.project}", and #${newer.number} to "${newer.project}". ` +
        `Absorb the newer fact with project "${older.project}", or keep both as related.`,
    ).plainly(
      `#${newer.number} cannot replace #${older.number}, as the project ${older.project} does not see it. Move one of them first, or keep both.`,
    );
  }
  if (snapshot.chains.leadsTo(newer.uid, older.uid)) {
    throw invalid(
      argument,
      `#${older.number} already supersedes #${newer.number}. First undo that decision with memory_review, or call ${howToCall('unlink', `{"from_id":${older.number},"to_id":${newer.number}}`)}.`,
    ).plainly(
      `#${older.number} already replaces #${newer.number}. Undo that in the timeline first.`,
    );
  }
}
