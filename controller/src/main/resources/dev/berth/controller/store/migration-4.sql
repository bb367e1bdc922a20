-- Clusters and their controllers.

-- Hosts that have joined.
CREATE TABLE host (name TEXT PRIMARY KEY, body BLOB NOT NULL);

-- Certificates, tokens and the like.
CREATE TABLE registry (
    kind TEXT NOT NULL,
    name TEXT NOT NULL,
    body BLOB NOT NULL,
    PRIMARY KEY (kind, name)
);

-- Who leads a shared database, and until when on its clock. The fencing number is instance.epoch.
CREATE TABLE leader (holder TEXT NOT NULL, address TEXT NOT NULL, expires BIGINT NOT NULL);
INSERT INTO leader (holder, address, expires) VALUES ('', '', 0);

-- The highest job or lease id that may have been given out before a backup was restored.
ALTER TABLE instance ADD COLUMN used_ids BIGINT NOT NULL DEFAULT 0;
