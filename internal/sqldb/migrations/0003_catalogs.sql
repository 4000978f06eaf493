-- The versions from minimum to latest remain. Both are 0 until the first one.
CREATE TABLE catalog (
    id      TEXT NOT NULL PRIMARY KEY,
    name    TEXT NOT NULL,
    store   TEXT NOT NULL,
    minimum BIGINT NOT NULL,
    latest  BIGINT NOT NULL,
    keep    BIGINT NOT NULL -- 0 while automatic deletion is off
);
-- SQLite turns a comparison with a bare column around, and would then not match it to the index.
CREATE INDEX catalog_overdue ON catalog (keep) WHERE keep > 0 AND latest - minimum - keep >= 0;

CREATE TABLE layer (
    id      INTEGER PRIMARY KEY AUTOINCREMENT,
    catalog TEXT NOT NULL,
    name    TEXT NOT NULL,
    type    TEXT NOT NULL
);
CREATE UNIQUE INDEX layer_name ON layer (catalog, name);

CREATE TABLE catalog_version (
    catalog    TEXT NOT NULL,
    version    BIGINT NOT NULL,
    created_at BIGINT NOT NULL,
    PRIMARY KEY (catalog, version)
) WITHOUT ROWID;

-- A row goes with the version that has the dependency, so every row blocks something.
CREATE TABLE dependency (
    catalog    TEXT NOT NULL,
    version    BIGINT NOT NULL,
    on_catalog TEXT NOT NULL,
    on_version BIGINT NOT NULL,
    PRIMARY KEY (catalog, version, on_catalog, on_version)
) WITHOUT ROWID;
CREATE INDEX dependency_target ON dependency (on_catalog, on_version);

-- One value of a partition. Version v shows it if since <= v < until, so it is garbage once until <= minimum.
-- The current value has the largest BIGINT as until. A volatile layer has only current values, with since = 0.
CREATE TABLE revision (
    layer   BIGINT NOT NULL,
    name    TEXT NOT NULL,
    until   BIGINT NOT NULL,
    since   BIGINT NOT NULL,
    blob_id BIGINT NOT NULL,
    PRIMARY KEY (layer, name, until)
) WITHOUT ROWID;
CREATE INDEX revision_ended ON revision (layer, until, blob_id) WHERE until <> 9223372036854775807;

-- A row is committed before its object is written, and goes in the commit that queues the object's erasure.
CREATE TABLE data_blob (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    uses       BIGINT NOT NULL,  -- the revisions that name it; 0 only until it is first published
    size       BIGINT NOT NULL,
    written    BOOLEAN NOT NULL, -- the object is whole and durable
    created_at BIGINT NOT NULL,
    store      TEXT NOT NULL,
    object_key BLOB NOT NULL,    -- ends in the handle
    checksum   BLOB NOT NULL     -- SHA-256
);
CREATE INDEX data_blob_unused ON data_blob (created_at) WHERE uses = 0;
