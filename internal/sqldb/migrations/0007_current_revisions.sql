-- The latest version's partitions, without the earlier revisions that lie between them in the table.
CREATE INDEX revision_current ON revision (layer, name, since, blob_id) WHERE until = 9223372036854775807;
