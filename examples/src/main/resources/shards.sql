-- The largest token that each shard has seen.
CREATE TABLE shard (id INT PRIMARY KEY, token BIGINT DEFAULT 0 NOT NULL);
INSERT INTO shard (id) VALUES (0), (1), (2), (3), (4), (5), (6), (7), (8), (9), (10), (11);

CREATE TABLE message (
    id BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    shard INT NOT NULL REFERENCES shard,
    message_key VARCHAR(200) NOT NULL,
    body VARCHAR(2000) NOT NULL
);
CREATE INDEX message_by_shard ON message (shard, id);
