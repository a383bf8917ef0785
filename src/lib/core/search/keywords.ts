import type { Database } from '../db/database';
import { isStopWord } from '../text/language';
import { queryTerms } from '../text/terms';

const MAX_TERMS = 64;

/** BM25 by text id, for the texts that hold any of the query's terms. */
export function keywordScores(db: Database, query: string): Map<number, number> {
  const all = queryTerms(query);
  const telling = all.filter((term) => !isStopWord(term));
  const terms = (telling.length > 0 ? telling : all).slice(0, MAX_TERMS);
  if (terms.length === 0) return new Map();
  // Terms hold only letters and digits. The quotes keep `NOT` or `NEAR` a word.
  const match = terms.map((term) => `"${term}"`).join(' OR ');
  return new Map(
    db.json<[number, number][]>(
      `WITH hits AS MATERIALIZED (SELECT rowid, -bm25(words, 1, 0.5) AS score FROM words WHERE words MATCH ?)
       SELECT json_group_array(json_array(rowid, score)) FROM hits`,
      match,
    ),
  );
}
