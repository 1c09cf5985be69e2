-- What version 3 adds to version 2. A new store is made with both.

-- Apart from `records`, so that removing a text rewrites no record.
CREATE TABLE texts (log TEXT, number INTEGER, texts BLOB NOT NULL, PRIMARY KEY (log, number));

CREATE TABLE seals (log TEXT PRIMARY KEY, seal BLOB NOT NULL) WITHOUT ROWID;

-- `number` is that of the declaration's record.
CREATE TABLE answers (
    log TEXT,
    number INTEGER,
    declaration BLOB,
    seat INTEGER,
    answer BLOB NOT NULL,
    PRIMARY KEY (log, declaration, seat)
) WITHOUT ROWID;

CREATE TABLE successions (succession BLOB PRIMARY KEY) WITHOUT ROWID;

-- It has a row until the finished logs of version 2 have their seals.
CREATE TABLE upgrading AS SELECT 1 FROM logs LIMIT 1;

CREATE TRIGGER forget_texts AFTER DELETE ON records BEGIN
    DELETE FROM texts WHERE log = OLD.log AND number = OLD.number;
END;
CREATE TRIGGER forget_log AFTER DELETE ON logs BEGIN
    DELETE FROM seals WHERE log = OLD.id;
    DELETE FROM answers WHERE log = OLD.id;
END;
