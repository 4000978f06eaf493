-- Named tokens. A revoked one keeps its row, so that its name in the audit log never comes to mean another.
CREATE TABLE token (
    name       TEXT NOT NULL PRIMARY KEY,
    role       TEXT NOT NULL,
    hash       BLOB NOT NULL,  -- SHA-256 of the secret
    created_by TEXT NOT NULL,
    created_at BIGINT NOT NULL,
    revoked_at BIGINT NOT NULL -- 0 while the token is valid
);
CREATE UNIQUE INDEX token_hash ON token (hash);
