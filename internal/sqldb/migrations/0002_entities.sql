CREATE TABLE run (
    id            INTEGER PRIMARY KEY AUTOINCREMENT,
    name          TEXT NOT NULL UNIQUE,
    started_at    BIGINT NOT NULL,
    last_write_at BIGINT NOT NULL,
    rolled_back   BOOLEAN NOT NULL
);

-- How many entities, or time-series values, have a write of each aspect by each run.
CREATE TABLE tally (
    run    BIGINT NOT NULL,
    aspect TEXT NOT NULL, -- empty for the entities with any write
    total  BIGINT NOT NULL,
    PRIMARY KEY (run, aspect)
) WITHOUT ROWID;

-- What filters and expiry need to know. The text columns after urn are case-folded.
CREATE TABLE entity (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    urn        TEXT NOT NULL UNIQUE,
    type       TEXT NOT NULL,
    platform   TEXT NOT NULL,
    envs       TEXT NOT NULL,   -- each between two U+001F
    names      TEXT NOT NULL,   -- the URN's name part and the display name, with U+001F between them
    creator    BIGINT NOT NULL, -- a run
    parked_by  BIGINT NOT NULL, -- a run
    deleted_at BIGINT NOT NULL, -- 0 while live
    deleted_by BIGINT NOT NULL, -- an operation
    hider      BIGINT NOT NULL, -- the run of the status write that keeps it deleted
    edited     BOOLEAN NOT NULL,
    rehidden   BOOLEAN NOT NULL -- deleted again by the rollback of the run that had revived it
);
CREATE INDEX entity_type ON entity (type, urn);
CREATE INDEX entity_platform ON entity (platform, urn);
CREATE INDEX entity_parked ON entity (parked_by, urn) WHERE parked_by <> 0;
CREATE INDEX entity_deleted ON entity (deleted_at, id) WHERE deleted_at <> 0;
CREATE INDEX entity_deleted_urn ON entity (urn) WHERE deleted_at <> 0;

-- The writes that have not been rolled back: one row for what one run wrote to one entity in one call.
CREATE TABLE log (
    entity    BIGINT NOT NULL,
    seq       BIGINT NOT NULL,
    run       BIGINT NOT NULL, -- 0 for an edit, a soft delete or a restore
    at        BIGINT NOT NULL,
    operation BIGINT NOT NULL,
    weight    BIGINT NOT NULL, -- 0 no write, 1 only status, 2 an edit or annotation, 3 a run's defining write
    writes    BLOB NOT NULL,
    PRIMARY KEY (entity, seq)
);
CREATE INDEX log_run ON log (run, entity, seq) WHERE run <> 0;

-- What the log adds up to: the current value of each aspect.
CREATE TABLE head (
    entity  INTEGER PRIMARY KEY,
    aspects BIGINT NOT NULL, -- how many have a value, status aside
    digest  BIGINT NOT NULL, -- of their names and values
    slots   BLOB NOT NULL
);

-- The JSON that log and head point to. Small values that arrived together share a row.
CREATE TABLE bundle (
    entity BIGINT NOT NULL,
    number BIGINT NOT NULL,
    data   BLOB NOT NULL,
    PRIMARY KEY (entity, number)
);

-- Each URN that an aspect names now, or would name again after some rollback.
CREATE TABLE link (
    target       TEXT NOT NULL,
    source       BIGINT NOT NULL,
    aspect       TEXT NOT NULL,   -- empty for a parent that the source's own URN names
    relationship TEXT NOT NULL,   -- empty unless it is a reference in the current value
    role         BIGINT NOT NULL, -- in the current value: 1 parent, 2 owner
    PRIMARY KEY (target, source, aspect)
);
CREATE INDEX link_source ON link (source, aspect);

-- The writes of time-series values. Writes that repeat a value share its body.
CREATE TABLE sample (
    entity   BIGINT NOT NULL,
    aspect   TEXT NOT NULL,
    at       BIGINT NOT NULL,
    identity BLOB NOT NULL,
    seq      BIGINT NOT NULL,
    run      BIGINT NOT NULL,
    replaced BOOLEAN NOT NULL,
    digest   BIGINT NOT NULL,
    body     BIGINT NOT NULL,
    PRIMARY KEY (entity, aspect, at, identity, seq)
) WITHOUT ROWID;
CREATE INDEX sample_run ON sample (run, entity, aspect) WHERE run <> 0;

CREATE TABLE sample_body (
    id   INTEGER PRIMARY KEY AUTOINCREMENT,
    data BLOB NOT NULL
);

-- The folder that holds an entity's data.
CREATE TABLE attachment (
    entity     INTEGER PRIMARY KEY,
    store      TEXT NOT NULL,
    prefix     TEXT NOT NULL,   -- ends in a slash
    emptied_by BIGINT NOT NULL, -- the last operation that deleted its data
    UNIQUE (store, prefix)
);
