-- Leases and policy. A body is its message from lease.proto or policy.proto.

CREATE TABLE lease (id INTEGER PRIMARY KEY, ended BIGINT, body BLOB NOT NULL);
CREATE INDEX lease_by_end ON lease (ended);

CREATE TABLE project (name TEXT PRIMARY KEY, body BLOB NOT NULL);

CREATE TABLE quality (name TEXT PRIMARY KEY, body BLOB NOT NULL);

-- What each account had used, in weighted CPU-seconds, when it was last charged.
CREATE TABLE charge (
    project TEXT NOT NULL,
    user_name TEXT NOT NULL,
    amount DOUBLE PRECISION NOT NULL,
    charged BIGINT NOT NULL,
    PRIMARY KEY (project, user_name)
) WITHOUT ROWID;

-- The measured load of a job's latest run, in GPU-seconds.
CREATE TABLE gpu_use (
    job INTEGER PRIMARY KEY,
    attempt INTEGER NOT NULL,
    seconds DOUBLE PRECISION NOT NULL
);
