CREATE TABLE policy (
    store         TEXT PRIMARY KEY,
    method        TEXT NOT NULL,
    data_days     BIGINT NOT NULL, -- -1 for never, 0 with DELETE_DIRECTLY
    metadata_days BIGINT NOT NULL
);

-- One deletion of one entity's data. It outlives the entity, whose id is never used again.
CREATE TABLE trash (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    entity     BIGINT NOT NULL,
    urn        TEXT NOT NULL,
    store      TEXT NOT NULL,
    prefix     TEXT NOT NULL, -- where the objects were
    path       TEXT NOT NULL, -- where they are
    objects    BIGINT NOT NULL,
    bytes      BIGINT NOT NULL,
    deleted_at BIGINT NOT NULL,
    operation  BIGINT NOT NULL,
    moved_by   BIGINT NOT NULL, -- the operation that put the objects at path
    written_at BIGINT NOT NULL, -- when the newest of them was written, by its bucket's clock
    lapsed     BOOLEAN NOT NULL DEFAULT FALSE, -- the bucket has expired them by itself
    UNIQUE (store, path)
);
CREATE INDEX trash_entity ON trash (entity, id);
CREATE INDEX trash_deleted ON trash (deleted_at, id);
CREATE INDEX trash_expiry ON trash (store, deleted_at);
CREATE INDEX trash_urn ON trash (urn);
CREATE INDEX trash_lapsed ON trash (store) WHERE lapsed;

-- The lifecycle rules of a store's bucket, as they were last read.
CREATE TABLE bucket (
    store   TEXT PRIMARY KEY,
    rules   TEXT NOT NULL,
    owed_by BIGINT NOT NULL DEFAULT 0, -- the change of policy that has yet to reach the bucket
    error   TEXT NOT NULL DEFAULT '',  -- why the last attempt failed
    due_at  BIGINT NOT NULL DEFAULT 0  -- when the janitor looks again
);

-- A URN that was held for its trashed data alone, so that its hold is not expected to have an entity.
CREATE TABLE data_hold (
    urn TEXT PRIMARY KEY
);
