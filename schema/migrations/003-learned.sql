-- What `learn` has counted, log by log, so that no log counts twice.
CREATE TABLE learned_logs (
  digest TEXT PRIMARY KEY NOT NULL,
  head TEXT NOT NULL,
  bytes INTEGER NOT NULL,
  counts TEXT  -- A JSON object. NULL once a longer state of the same log has taken its place.
);

-- Derived from the sums of those counts.
CREATE TABLE learned_edges (
  source TEXT NOT NULL,
  target TEXT NOT NULL,
  count INTEGER NOT NULL,
  out_of INTEGER NOT NULL,
  within_lines INTEGER NOT NULL,
  PRIMARY KEY (source, target)
);

CREATE INDEX learned_edges_by_target ON learned_edges (target);
