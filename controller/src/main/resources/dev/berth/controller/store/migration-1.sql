-- A row's body is its message from job.proto. The other columns repeat what queries select by.
-- Times are milliseconds since 1970.

CREATE TABLE instance (epoch BIGINT NOT NULL);
INSERT INTO instance (epoch) VALUES (0);

CREATE TABLE job (
    id INTEGER PRIMARY KEY,
    user_id BIGINT NOT NULL,
    user_name TEXT NOT NULL,
    name TEXT NOT NULL,
    ended BIGINT,
    script_hash TEXT NOT NULL,
    environment_hash TEXT NOT NULL,
    body BLOB NOT NULL
);
CREATE INDEX job_by_end ON job (ended);

CREATE TABLE step (
    job BIGINT NOT NULL,
    attempt INTEGER NOT NULL,
    number INTEGER NOT NULL,
    ended BIGINT,
    environment_hash TEXT NOT NULL,
    body BLOB NOT NULL,
    PRIMARY KEY (job, attempt, number)
) WITHOUT ROWID;

-- Scripts and environments, once each.
CREATE TABLE content (hash TEXT PRIMARY KEY, body BLOB NOT NULL);

-- Drained hosts and devices. The device is empty for a whole host.
CREATE TABLE fence (
    host TEXT NOT NULL,
    device TEXT NOT NULL,
    reason TEXT NOT NULL,
    until BIGINT,
    PRIMARY KEY (host, device)
);
