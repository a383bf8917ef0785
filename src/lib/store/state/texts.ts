/** The `texts` table and its keyword index. */
import type { Database } from '../db/database';
import { digest, fingerprint } from '../../shared/digest';
import { indexTerms } from '../../text/terms';
import { gistOf } from './document-parts';
import type { FoldedMemory } from '../../model/fold';

/** What `indexWords` has yet to take, by text id. */
export type Unindexed = Map<number, { content: string; labels: string }>;

/** Makes the stored texts of a memory those of its revisions, and gives the present one's id. */
export function syncTexts(
  db: Database,
  uid: string,
  memory: FoldedMemory | null,
  unindexed: Unindexed,
): { textId: number | null; removed: number } {
  const held = db.all<{ id: number; hash: string; labels: string; indexed: number }>(
    `SELECT id, hash, labels, EXISTS (SELECT 1 FROM words WHERE rowid = texts.id) AS "indexed"
     FROM texts WHERE uid = ?`,
    uid,
  );
  const labels = memory?.tags.join(' ') ?? '';
  const gist = memory && gistOf(memory);
  const rows = new Map(held.map((row) => [row.hash, row]));
  const idsByHash = new Map<string, number>();
  let textId: number | null = null;

  for (const { content } of memory?.revisions ?? []) {
    const hash = digest(content);
    textId = idsByHash.get(hash) ?? null;
    if (textId !== null) continue;
    const row = rows.get(hash);
    textId =
      row?.id ??
      db.insert(
        'INSERT INTO texts (uid, hash, fingerprint, labels, gist, content) VALUES (?, ?, ?, ?, ?, ?)',
        uid,
        hash,
        fingerprint(gist ?? content),
        labels,
        gist,
        content,
      );
    idsByHash.set(hash, textId);
    if (row?.indexed && row.labels === labels) continue;
    if (row) {
      db.run(
        `UPDATE texts SET (fingerprint, labels, gist) = (?1, ?2, ?3)
         WHERE id = ?4 AND (fingerprint, labels, gist) IS NOT (?1, ?2, ?3)`,
        fingerprint(gist ?? content),
        labels,
        gist,
        textId,
      );
    }
    if (row?.indexed) db.run('DELETE FROM words WHERE rowid = ?', textId);
    unindexed.set(textId, { content: gist ?? content, labels });
  }

  const gone = held.filter(({ hash }) => !idsByHash.has(hash));
  for (const { id } of gone) {
    db.run('DELETE FROM texts WHERE id = ?', id);
    db.run('DELETE FROM words WHERE rowid = ?', id);
    db.run('DELETE FROM vectors WHERE text_id = ?', id);
  }
  return { textId, removed: gone.length };
}

/** A text is indexed again when its memory is next folded. */
export function clearWords(db: Database): void {
  db.run(`INSERT INTO words (words) VALUES ('delete-all')`);
}

export function reindexWords(db: Database): void {
  clearWords(db);
  const texts = db.all<{ id: number; content: string; labels: string }>(
    'SELECT id, coalesce(gist, content) AS content, labels FROM texts',
  );
  indexWords(db, new Map(texts.map((text) => [text.id, text])));
}

/** Texts are indexed in a run, since FTS5 writes a segment whenever another statement comes between. */
export function indexWords(db: Database, texts: Unindexed): void {
  for (const [id, { content, labels }] of texts)
    db.run(
      'INSERT INTO words (rowid, content, labels) VALUES (?, ?, ?)',
      id,
      indexTerms(content).join(' '),
      indexTerms(labels).join(' '),
    );
}
