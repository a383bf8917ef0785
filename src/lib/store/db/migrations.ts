import { MemoraError } from '../../shared/errors';
import type { Database } from './database';

/**
 * Forward only. A released entry is never edited: add another. They only shape the tables; what is
 * derived is filled by raising the version in `state/rebuild.ts`.
 */
const MIGRATIONS: string[] = [
  `
  -- Local to this replica.
  CREATE TABLE meta (key TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;

  -- The log: the only source of truth.
  CREATE TABLE batches (
    id INTEGER PRIMARY KEY,
    replica TEXT NOT NULL,
    seq INTEGER NOT NULL,
    v INTEGER NOT NULL,
    hlc INTEGER NOT NULL,
    at INTEGER NOT NULL,
    request TEXT NOT NULL,
    voided INTEGER NOT NULL,
    journalled INTEGER NOT NULL,
    head TEXT NOT NULL,
    UNIQUE (replica, seq)
  );
  CREATE INDEX batches_request ON batches (request);
  CREATE INDEX batches_at ON batches (at);
  CREATE INDEX batches_order ON batches (hlc, request);
  CREATE INDEX batches_unjournalled ON batches (id) WHERE NOT journalled;
  CREATE TABLE changes (
    id INTEGER PRIMARY KEY,
    batch INTEGER NOT NULL,
    uids TEXT NOT NULL,
    payload TEXT
  );
  CREATE INDEX changes_batch ON changes (batch);
  CREATE TABLE change_uids (uid TEXT, change INTEGER, PRIMARY KEY (uid, change)) WITHOUT ROWID;
  CREATE TABLE purged (uid TEXT PRIMARY KEY) WITHOUT ROWID;

  -- Local to this machine: journalled, never uploaded.
  CREATE TABLE numbers (number INTEGER PRIMARY KEY, uid TEXT NOT NULL UNIQUE, batch INTEGER NOT NULL);
  CREATE TABLE replies (request TEXT PRIMARY KEY, at INTEGER NOT NULL, reply TEXT NOT NULL);

  -- Derived from the log.
  CREATE TABLE memories (
    uid TEXT NOT NULL UNIQUE,
    number INTEGER NOT NULL UNIQUE,
    provisional INTEGER NOT NULL,
    project TEXT NOT NULL,
    text_id INTEGER NOT NULL,
    hlc INTEGER NOT NULL,
    created_at INTEGER NOT NULL,
    updated_at INTEGER,
    trashed_at INTEGER,
    same_as TEXT,
    superseded INTEGER NOT NULL,
    unjudged TEXT,
    importance REAL NOT NULL,
    agent TEXT,
    tags TEXT NOT NULL,
    metadata TEXT NOT NULL,
    mentions TEXT NOT NULL,
    part_of TEXT
  );
  CREATE INDEX memories_created ON memories (created_at, number);
  CREATE INDEX memories_parts ON memories (part_of) WHERE part_of IS NOT NULL;
  CREATE INDEX memories_documents ON memories (metadata ->> 'document_key')
    WHERE metadata ->> 'type' = 'document_root';
  CREATE INDEX memories_text ON memories (text_id);
  CREATE INDEX memories_provisional ON memories (number) WHERE provisional;
  CREATE INDEX memories_unjudged ON memories (hlc) WHERE unjudged IS NOT NULL;
  CREATE TABLE links (
    source TEXT, target TEXT, type TEXT NOT NULL, PRIMARY KEY (source, target)
  ) WITHOUT ROWID;
  CREATE INDEX links_target ON links (target);
  CREATE TABLE doubts (
    newer TEXT, older TEXT, suspected TEXT NOT NULL, confidence REAL NOT NULL, reason TEXT NOT NULL,
    PRIMARY KEY (newer, older)
  ) WITHOUT ROWID;
  CREATE INDEX doubts_older ON doubts (older);
  CREATE TABLE decisions (
    id TEXT PRIMARY KEY,
    uid TEXT NOT NULL,
    project TEXT NOT NULL,
    hlc INTEGER NOT NULL,
    at INTEGER NOT NULL,
    undone INTEGER NOT NULL,
    body TEXT NOT NULL
  );
  CREATE INDEX decisions_uid ON decisions (uid);
  CREATE INDEX decisions_hlc ON decisions (hlc);

  -- Every text that a memory has had stays indexed, so that the past can be searched too.
  CREATE TABLE texts (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    uid TEXT NOT NULL,
    hash TEXT NOT NULL,
    fingerprint TEXT NOT NULL,
    labels TEXT NOT NULL,
    -- Indexed and embedded in place of the content, where there is one.
    gist TEXT,
    content TEXT NOT NULL,
    UNIQUE (uid, hash)
  );
  CREATE INDEX texts_fingerprint ON texts (fingerprint);
  CREATE VIRTUAL TABLE words USING fts5(
    content, labels, content='', contentless_delete=1,
    tokenize='porter unicode61 remove_diacritics 2'
  );
  CREATE VIRTUAL TABLE vocabulary USING fts5vocab(words, row);
  CREATE TABLE vectors (
    model TEXT NOT NULL, text_id INTEGER NOT NULL, data BLOB NOT NULL, UNIQUE (model, text_id)
  );
  -- A text's nearest others, as cosines by text id.
  CREATE TABLE nearest (text_id INTEGER PRIMARY KEY, best REAL NOT NULL, others TEXT NOT NULL);
  `,
  `
  -- Which memory replaces which, in two halves like a link. A derived row says that nothing of the
  -- source is left beside its outdated statements.
  CREATE TABLE lineage (
    source TEXT, target TEXT, type TEXT NOT NULL, derived INTEGER NOT NULL, PRIMARY KEY (source, target)
  ) WITHOUT ROWID;
  CREATE INDEX lineage_target ON lineage (target);
  CREATE VIEW edges AS
    SELECT source, target, type FROM links UNION ALL SELECT source, target, type FROM lineage;

  -- What later memories do to the statements of a memory's present text.
  CREATE TABLE marks (
    uid TEXT NOT NULL, later TEXT NOT NULL, start INTEGER NOT NULL, text TEXT NOT NULL,
    standing TEXT NOT NULL
  );
  CREATE INDEX marks_uid ON marks (uid);
  CREATE INDEX marks_later ON marks (later);
  ALTER TABLE memories ADD COLUMN outdated TEXT NOT NULL DEFAULT '[]';
  ALTER TABLE doubts ADD COLUMN statement TEXT;
  ALTER TABLE doubts ADD COLUMN cause TEXT;

  -- A row is filed under project_id, and project is what that is called today. by_name says that the
  -- first release stored it, which knew no ids.
  CREATE TABLE project_names (name TEXT PRIMARY KEY, project TEXT NOT NULL) WITHOUT ROWID;
  ALTER TABLE memories ADD COLUMN project_id TEXT NOT NULL DEFAULT '';
  ALTER TABLE memories ADD COLUMN by_name INTEGER NOT NULL DEFAULT 1;
  ALTER TABLE decisions ADD COLUMN project_id TEXT NOT NULL DEFAULT '';
  CREATE INDEX memories_project ON memories (project_id, by_name);
  `,
  `
  -- What the present text of a memory names in its repository.
  CREATE TABLE anchors (uid TEXT PRIMARY KEY, pending INTEGER NOT NULL, body TEXT NOT NULL);
  CREATE INDEX anchors_pending ON anchors (uid) WHERE pending;
  `,
  `
  ALTER TABLE memories ADD COLUMN branch TEXT;
  CREATE INDEX memories_branch ON memories (branch) WHERE branch IS NOT NULL;
  `,
  `
  -- The kind of the memory, and those of its live statements as a JSON array.
  ALTER TABLE memories ADD COLUMN kind TEXT NOT NULL DEFAULT 'fact';
  ALTER TABLE memories ADD COLUMN kinds TEXT NOT NULL DEFAULT '[]';
  ALTER TABLE memories ADD COLUMN pinned INTEGER NOT NULL DEFAULT 0;
  `,
  `
  CREATE INDEX memories_same_as ON memories (same_as) WHERE same_as IS NOT NULL;
  CREATE INDEX memories_trashed ON memories (trashed_at) WHERE trashed_at IS NOT NULL;
  `,
];

export const SCHEMA_VERSION = MIGRATIONS.length;

export function migrate(db: Database): void {
  const found = db.value<number>('PRAGMA user_version') ?? 0;
  if (found > SCHEMA_VERSION) {
    throw new MemoraError(
      'newer_store',
      `This store was written by a newer version of Memora (schema ${found}; this one reads up to ` +
        `${SCHEMA_VERSION}). It was left untouched. Update Memora to open it.`,
    );
  }
  MIGRATIONS.slice(found).forEach((script, index) => {
    db.transaction(() => db.exec(`${script}; PRAGMA user_version = ${found + index + 1}`));
  });
}
