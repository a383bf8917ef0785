/**
 * The editors' drafts. Like conversations they are local to a replica, and live in its database so
 * that a purge erases them down to the bytes.
 */
import type { Unsaved } from '../model/editing';
import { Redactor } from '../text/redact';
import { sentences } from '../text/statements';
import type { Database } from './db/database';
import { writtenTexts } from './log/redaction';

const PREFIX = 'draft/';
/** A shorter sentence may be in two texts by chance. */
const LEAST_QUOTE = 20;

export class Drafts {
  constructor(private readonly db: Database) {}

  of(key: string): Unsaved | undefined {
    const json = this.db.meta(PREFIX + key);
    // It may have been saved under older rules.
    return json === undefined ? undefined : redacted(JSON.parse(json) as Unsaved);
  }

  save(key: string, draft: Unsaved): void {
    const uids = [key, draft.base?.uid ?? key];
    if (this.db.has('SELECT 1 FROM purged WHERE uid IN (?, ?)', ...uids)) return;
    this.db.transaction(() => this.db.setMeta(PREFIX + key, JSON.stringify(redacted(draft))));
  }

  delete(key: string): void {
    this.db.run('DELETE FROM meta WHERE key = ?', PREFIX + key);
  }

  /** Just before a memory is purged: erases its drafts, and any other that quotes it. */
  eraseWith(uid: string): void {
    const all = this.db.all<{ key: string; value: string }>(
      `SELECT key, value FROM meta WHERE key GLOB '${PREFIX}*'`,
    );
    if (all.length === 0) return;
    const quotes = writtenTexts(this.db, [uid])
      .flatMap(sentences)
      .filter(({ length }) => length >= LEAST_QUOTE);
    for (const { key, value } of all) {
      const { content, base } = JSON.parse(value) as Unsaved;
      // What another memory says too is not erased there, so its draft need not be.
      const isQuoted = (quote: string): boolean =>
        content.includes(quote) && !base?.content.includes(quote);
      if (key === PREFIX + uid || base?.uid === uid || quotes.some(isQuoted))
        this.delete(key.slice(PREFIX.length));
    }
  }
}

function redacted({ base, ...typed }: Unsaved): Unsaved {
  const redactor = new Redactor();
  return {
    ...redactor.value(typed),
    base: base && { ...base, ...redactor.value({ content: base.content, tags: base.tags }) },
  };
}
