/** The words of the keyword index, as FTS5 holds them: stemmed and without diacritics. */
import type { Database } from '../db/database';
import { indexTerms } from '../../text/terms';

/** With more new texts than this, reading the whole vocabulary again is quicker. */
const MAX_NEW_TEXTS = 500;
const MAX_STEMMED = 10_000;

/** Reading the stems scans the whole index, so they are kept. A stem may outlast its texts. */
export class Vocabulary {
  readonly stems: string[] = [];
  readonly #set = new Set<string>();
  readonly #stemmed = new Map<string, string>();
  /** The stems between line breaks, for a quick search inside them. */
  #lines = '\n';
  #readUpTo = 0;

  /** SQL cannot call the tokenizer, so words are stemmed by passing through a scratch index. */
  constructor(private readonly db: Database) {
    db.exec(`
      CREATE VIRTUAL TABLE IF NOT EXISTS temp.stemmer
        USING fts5(content, content='', tokenize='porter unicode61 remove_diacritics 2');
      CREATE VIRTUAL TABLE IF NOT EXISTS temp.stemmed USING fts5vocab(stemmer, row);
      CREATE VIRTUAL TABLE IF NOT EXISTS temp.postings USING fts5vocab(main, words, instance);`);
  }

  stemOf(term: string): string {
    if (this.#stemmed.size > MAX_STEMMED) this.#stemmed.clear();
    if (!this.#stemmed.has(term)) this.#stemmed.set(term, this.#stemsOf([term])[0] ?? term);
    return this.#stemmed.get(term)!;
  }

  /** The stems that contain this one, itself included. */
  containing(stem: string, limit: number): string[] {
    const lines = this.#lines;
    const found: string[] = [];
    for (let at = lines.indexOf(stem); at >= 0 && found.length < limit;) {
      const end = lines.indexOf('\n', at);
      found.push(lines.slice(lines.lastIndexOf('\n', at) + 1, end));
      at = lines.indexOf(stem, end + 1);
    }
    return found;
  }

  /** The stems of at least `letters` that this one contains. */
  within(stem: string, letters: number): string[] {
    const found: string[] = [];
    for (let start = 0; start < stem.length; start++) {
      for (let end = start + letters; end <= stem.length; end++) {
        if (this.#set.has(stem.slice(start, end))) found.push(stem.slice(start, end));
      }
    }
    return found;
  }

  /** One entry for each use. MATCH would stem the stem again, and make `databas` into `databa`. */
  textsWith(stem: string, limit: number): number[] {
    return this.db.json<number[]>(
      'SELECT json_group_array(doc) FROM (SELECT doc FROM postings WHERE term = ? LIMIT ?)',
      stem,
      limit,
    );
  }

  /** Takes in the stems of the texts that were written since. */
  catchUp(): void {
    const { db } = this;
    const newest = db.value<number>('SELECT coalesce(max(id), 0) FROM texts')!;
    if (newest <= this.#readUpTo) return;
    const stems =
      newest - this.#readUpTo > MAX_NEW_TEXTS || this.#readUpTo === 0
        ? db.json<string[]>('SELECT json_group_array(term) FROM vocabulary')
        : this.#stemsOf(
            db
              .column<string>(
                `SELECT coalesce(gist, content) || ' ' || labels FROM texts WHERE id > ?`,
                this.#readUpTo,
              )
              .flatMap(indexTerms),
          );
    const fresh = stems.filter((stem) => !this.#set.has(stem));
    for (const stem of fresh) {
      this.#set.add(stem);
      this.stems.push(stem);
    }
    if (fresh.length > 0) this.#lines += `${fresh.join('\n')}\n`;
    this.#readUpTo = newest;
  }

  #stemsOf(terms: string[]): string[] {
    const { db } = this;
    db.run('INSERT INTO stemmer VALUES (?)', terms.join(' '));
    const stems = db.json<string[]>('SELECT json_group_array(term) FROM stemmed');
    db.run(`INSERT INTO stemmer (stemmer) VALUES ('delete-all')`);
    return stems;
  }
}
