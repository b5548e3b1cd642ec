-- One transaction of 1.2 GB, in rows of 1,000 bytes, which are too short to be compressed.

CREATE TABLE documents (id bigint PRIMARY KEY, body text NOT NULL);

CREATE PROCEDURE fill() LANGUAGE sql AS '';

CREATE PROCEDURE write_backlog() LANGUAGE sql AS $$
    INSERT INTO documents SELECT n, noise(992) FROM generate_series(1, scaled(1200000)) n;
$$;
