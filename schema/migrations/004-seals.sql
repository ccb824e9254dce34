-- SQLite checks the structure of its pages but not the values in them, so each write leaves a digest
-- of every other table here. A table without a row is taken as it is.
CREATE TABLE seals (
  name TEXT PRIMARY KEY NOT NULL,
  digest TEXT NOT NULL
);
