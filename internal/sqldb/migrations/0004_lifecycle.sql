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
    UNIQUE (store, path)
);
CREATE INDEX trash_entity ON trash (entity, id);
CREATE INDEX trash_deleted ON trash (deleted_at, id);
CREATE INDEX trash_expiry ON trash (store, deleted_at);
