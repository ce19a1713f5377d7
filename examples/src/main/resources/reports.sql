-- One row: the largest token of the job "report" that this database has seen.
CREATE TABLE IF NOT EXISTS report_fence (id INT PRIMARY KEY, token BIGINT NOT NULL);
INSERT INTO report_fence SELECT 1, 0 WHERE NOT EXISTS (SELECT * FROM report_fence);

CREATE TABLE IF NOT EXISTS report (due_millis BIGINT PRIMARY KEY, token BIGINT NOT NULL);
