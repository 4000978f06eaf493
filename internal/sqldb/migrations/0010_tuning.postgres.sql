-- The keys that writers lock. A database of an earlier format may have it already.
CREATE UNLOGGED TABLE IF NOT EXISTS write_lock (key BIGINT PRIMARY KEY);
ALTER TABLE bundle SET (toast_tuple_target = 8160); -- Bundles are compressed already.

-- A lookup by these columns finds few rows. Where one tag has all the links, or one entity all the time-series values,
-- the statistics would say that each lookup finds the whole table.
ALTER TABLE link ALTER target SET (n_distinct = -1), ALTER source SET (n_distinct = -1);
ALTER TABLE log ALTER entity SET (n_distinct = -1);
ALTER TABLE bundle ALTER entity SET (n_distinct = -1);
ALTER TABLE sample ALTER entity SET (n_distinct = -1);
ALTER TABLE trash ALTER entity SET (n_distinct = -1), ALTER urn SET (n_distinct = -1);
ALTER TABLE job ALTER folder SET (n_distinct = -1);
ALTER TABLE revision ALTER name SET (n_distinct = -1);

-- Statistics hold sample values, which would outlast their erasure. Restating a column's type drops those that there
-- are, and does not rewrite the table.
ALTER TABLE entity ALTER names TYPE TEXT, ALTER names SET STATISTICS 0;
ALTER TABLE log ALTER writes TYPE BLOB, ALTER writes SET STATISTICS 0;
ALTER TABLE head ALTER slots TYPE BLOB, ALTER slots SET STATISTICS 0;
ALTER TABLE bundle ALTER data TYPE BLOB, ALTER data SET STATISTICS 0;
ALTER TABLE sample_body ALTER data TYPE BLOB, ALTER data SET STATISTICS 0;
