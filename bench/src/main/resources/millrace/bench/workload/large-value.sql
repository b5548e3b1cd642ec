-- Rows with one text of 10 MB each, which is stored uncompressed.

CREATE TABLE documents (id int PRIMARY KEY, hits int, body text STORAGE EXTERNAL);

CREATE PROCEDURE fill() LANGUAGE sql AS 'INSERT INTO documents VALUES (1, 0, noise(scaled(10000) * 1000))';

CREATE PROCEDURE write_backlog() LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO documents VALUES (2, 0, noise(scaled(10000) * 1000));
    COMMIT;
    UPDATE documents SET body = noise(scaled(10000) * 1000) WHERE id = 1;
    COMMIT;
    UPDATE documents SET hits = hits + 1;
END $$;

CREATE PROCEDURE migrate() LANGUAGE plpgsql AS $$
BEGIN
    ALTER TABLE documents ADD added int;
    UPDATE documents SET added = 1;
END $$;
