-- One row: the largest token that this database has seen.
CREATE TABLE IF NOT EXISTS fence (id INT PRIMARY KEY, token BIGINT NOT NULL);
INSERT INTO fence SELECT 1, 0 WHERE NOT EXISTS (SELECT * FROM fence);

CREATE TABLE IF NOT EXISTS job (
    id BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    name VARCHAR(200) NOT NULL,
    due_millis BIGINT NOT NULL,
    done BOOLEAN DEFAULT FALSE NOT NULL
);
CREATE INDEX IF NOT EXISTS job_by_due ON job (done, due_millis, id);

-- No unique key on job, so that a second run would show.
CREATE TABLE IF NOT EXISTS job_run (
    id BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    job BIGINT NOT NULL REFERENCES job,
    output VARCHAR(2000) NOT NULL,
    token BIGINT NOT NULL
);
