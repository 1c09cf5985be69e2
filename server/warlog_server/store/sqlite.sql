CREATE TABLE guests (token_hash BLOB PRIMARY KEY, id TEXT NOT NULL, name TEXT NOT NULL);

CREATE TABLE logs (
    id TEXT PRIMARY KEY,
    info BLOB NOT NULL,
    summary BLOB NOT NULL,
    changed INTEGER NOT NULL
);
CREATE INDEX logs_by_change ON logs (changed);

-- Apart from `logs`, so that an append rewrites a small row.
CREATE TABLE heads (
    log TEXT PRIMARY KEY,
    number INTEGER NOT NULL,
    hash BLOB NOT NULL,
    due INTEGER
) WITHOUT ROWID;
CREATE INDEX heads_by_due ON heads (due) WHERE due IS NOT NULL;

CREATE TABLE shelves (name TEXT, place TEXT, log TEXT, PRIMARY KEY (name, place)) WITHOUT ROWID;

CREATE TABLE records (
    log TEXT NOT NULL,
    number INTEGER NOT NULL,
    hash BLOB NOT NULL,
    public BLOB NOT NULL,
    parts BLOB NOT NULL,
    UNIQUE (log, number)
);

-- Inserting here checks the head inside SQLite, so a whole group of appends is one statement.
CREATE VIEW appends (log, number, hash, public, parts, follows, due) AS SELECT 0, 0, 0, 0, 0, 0, 0;
CREATE TRIGGER append INSTEAD OF INSERT ON appends BEGIN
    UPDATE heads SET number = NEW.number, hash = NEW.hash, due = NEW.due
        WHERE log = NEW.log AND number = NEW.number - 1 AND hash = NEW.follows;
    SELECT RAISE(ABORT, 'not the head') WHERE changes() = 0;
    INSERT INTO records VALUES (NEW.log, NEW.number, NEW.hash, NEW.public, NEW.parts);
END;

CREATE TABLE heartbeat (time INTEGER);
INSERT INTO heartbeat VALUES (NULL);
CREATE TABLE outages (stop INTEGER PRIMARY KEY, start INTEGER NOT NULL);
