-- The audit log. It holds names and figures, never the content of an aspect.
CREATE TABLE operation (
    id              INTEGER PRIMARY KEY AUTOINCREMENT,
    kind            TEXT NOT NULL,
    actor           TEXT NOT NULL,
    reason          TEXT NOT NULL,
    created_at      BIGINT NOT NULL,
    idempotency_key TEXT NOT NULL,
    summary         TEXT NOT NULL,
    input           BLOB NOT NULL, -- JSON
    report          BLOB NOT NULL  -- JSON, without its lists; "null" where there is no report
);
CREATE UNIQUE INDEX operation_key ON operation (idempotency_key) WHERE idempotency_key <> '';

-- The lists of each report. A list of URNs leaves the last three columns empty.
CREATE TABLE report_item (
    operation    BIGINT NOT NULL,
    list         BIGINT NOT NULL,
    number       BIGINT NOT NULL, -- from 1, in order of urn, aspect and target
    urn          TEXT NOT NULL,
    aspect       TEXT NOT NULL,
    target       TEXT NOT NULL,
    relationship TEXT NOT NULL,
    PRIMARY KEY (operation, list, number)
) WITHOUT ROWID;

-- Objects still to be moved or erased. Keys are bytes, since a file's name need not be text.
CREATE TABLE job (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    operation   BIGINT NOT NULL, -- 0 for work that no operation asked for
    store       TEXT NOT NULL,
    folder      TEXT NOT NULL,   -- the attached prefix that the object belongs to, if any
    source      BLOB NOT NULL,
    destination BLOB NOT NULL,   -- empty to erase
    size        BIGINT NOT NULL,
    stamp       TEXT NOT NULL,
    error       TEXT NOT NULL DEFAULT ''
);
CREATE INDEX job_operation ON job (operation, id);
CREATE INDEX job_folder ON job (store, folder) WHERE folder <> '';

-- Erased entities whose heads and bundles are still to be deleted.
CREATE TABLE remnant (
    operation BIGINT NOT NULL,
    id        BIGINT NOT NULL,
    PRIMARY KEY (operation, id)
) WITHOUT ROWID;

-- A hold names either an entity, or a catalog and a version.
CREATE TABLE hold (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    urn        TEXT NOT NULL,
    catalog    TEXT NOT NULL,
    version    BIGINT NOT NULL,
    reason     TEXT NOT NULL,
    actor      TEXT NOT NULL,
    created_at BIGINT NOT NULL
);
CREATE INDEX hold_urn ON hold (urn);
CREATE INDEX hold_version ON hold (catalog, version);
