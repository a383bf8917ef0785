/** Reads the keyword index, which holds every text of every project. `state/texts.ts` writes it. */
import type { Database } from '../db/database';
import type { Words } from '../queries/words';
import { Vocabulary } from './vocabulary';

/** A tag counts half as much as a word of the text. */
const BM25 = 'bm25(words, 1, 0.5)';

export class Keywords {
  #vocabulary: Vocabulary | undefined;

  constructor(private readonly db: Database) {}

  vocabulary(): Vocabulary {
    (this.#vocabulary ??= new Vocabulary(this.db)).catchUp();
    return this.#vocabulary;
  }

  textsWith({ expression }: Words, limit?: number): number[] {
    const matches = 'FROM words WHERE words MATCH ?';
    return this.db.json(
      `SELECT json_group_array(rowid) ${limit ? `FROM (SELECT rowid ${matches} LIMIT ${limit})` : matches}`,
      expression,
    );
  }

  /** By BM25, the best first. */
  bestWith({ expression }: Words, limit: number): number[] {
    return this.db.json(
      `SELECT json_group_array(rowid)
       FROM (SELECT rowid FROM words WHERE words MATCH ? ORDER BY ${BM25} LIMIT ?)`,
      expression,
      limit,
    );
  }

  countUpTo({ expression }: Words, limit: number): number {
    return this.db.value(
      'SELECT count(*) FROM (SELECT 1 FROM words WHERE words MATCH ? LIMIT ?)',
      expression,
      limit,
    )!;
  }

  /**
   * Each text's BM25, in millionths of the score of endless repeats. FTS5 weighs a word by its rarity
   * in all projects and past versions, and by next to nothing once half of them hold it. Dividing
   * takes that factor out again.
   */
  saturations({ expression }: Words): [textId: number, millionths: number][] {
    return this.db.json(
      `WITH hits AS MATERIALIZED (SELECT rowid, ${BM25} AS score FROM words WHERE words MATCH ?1),
         endless AS MATERIALIZED
           (SELECT bm25(words, 1e9, 1e9) AS score FROM words WHERE words MATCH ?1 LIMIT 1)
       SELECT json_group_array(json_array(hits.rowid, CAST(1e6 * hits.score / endless.score AS INT)))
       FROM hits, endless`,
      expression,
    );
  }
}
