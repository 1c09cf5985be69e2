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

CREATE TABLE small_rows (key TEXT PRIMARY KEY, value BLOB NOT NULL) WITHOUT ROWID;
CREATE VIEW swaps (key, old, new) AS SELECT 0, 0, 0;
CREATE TRIGGER swap INSTEAD OF INSERT ON swaps BEGIN
    SELECT RAISE(ABORT, 'the row has changed')
        WHERE NEW.old IS NOT (SELECT value FROM small_rows WHERE key = NEW.key);
    DELETE FROM small_rows WHERE key = NEW.key;
    INSERT INTO small_rows SELECT NEW.key, NEW.new WHERE NEW.new IS NOT NULL;
END;

-- It has a row until the finished logs of version 2 have their seals.
CREATE TABLE upgrading AS SELECT 1 FROM logs LIMIT 1;

CREATE TRIGGER forget_texts AFTER DELETE ON records BEGIN
    DELETE FROM texts WHERE log = OLD.log AND number = OLD.number;
END;

-- Only a log that has been rewritten has a row.
CREATE TABLE editions (log TEXT PRIMARY KEY, edition INTEGER NOT NULL) WITHOUT ROWID;

-- The rest changes what version 2 has, so it is left out when a file is only read.
ALTER TABLE heads ADD COLUMN turns BLOB;
DROP VIEW appends;
CREATE VIEW appends (log, number, hash, public, parts, follows, due, turns)
    AS SELECT 0, 0, 0, 0, 0, 0, 0, 0;
CREATE TRIGGER append INSTEAD OF INSERT ON appends BEGIN
    UPDATE heads SET number = NEW.number, hash = NEW.hash, due = NEW.due, turns = NEW.turns
        WHERE log = NEW.log AND number = NEW.number - 1 AND hash = NEW.follows;
    SELECT RAISE(ABORT, 'not the head') WHERE changes() = 0;
    INSERT INTO records VALUES (NEW.log, NEW.number, NEW.hash, NEW.public, NEW.parts);
END;
