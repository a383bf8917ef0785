-- Without row ids no table needs an index, whose entries would count as rows written.

-- A sealed run of one replica's batches: base64 in `body`, or in R2 under the key `file`.
CREATE TABLE packs (
  replica TEXT NOT NULL,
  first INTEGER NOT NULL,
  last INTEGER NOT NULL,
  body TEXT,
  file TEXT,
  PRIMARY KEY (replica, first)
) WITHOUT ROWID;

CREATE TABLE heads (replica TEXT PRIMARY KEY, last INTEGER NOT NULL) WITHOUT ROWID;

-- One row that counts uploads, so that looking for news reads one row.
CREATE TABLE stamp (id INTEGER PRIMARY KEY, count INTEGER NOT NULL);
