-- Arrays. The lowest and highest index are set once a record has ended without completing.
ALTER TABLE job ADD COLUMN array_id BIGINT;
ALTER TABLE job ADD COLUMN first_failed INTEGER;
ALTER TABLE job ADD COLUMN last_failed INTEGER;
CREATE INDEX job_by_array ON job (array_id) WHERE array_id IS NOT NULL;
CREATE INDEX job_by_failure ON job (array_id, last_failed) WHERE last_failed IS NOT NULL;
