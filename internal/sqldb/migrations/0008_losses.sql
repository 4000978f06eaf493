-- The objects that an operation was to move out of the recycle bin's folders, and did not find there any more.
CREATE TABLE loss (
    operation BIGINT NOT NULL PRIMARY KEY,
    objects   BIGINT NOT NULL,
    example   TEXT NOT NULL -- names the first of them
);
