-- What the servers on one database have agreed on. A row is written once, and never changes.
CREATE TABLE setting (
    name  TEXT NOT NULL PRIMARY KEY,
    value TEXT NOT NULL
);
