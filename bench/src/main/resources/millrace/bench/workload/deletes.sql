-- Nine changes in ten delete a row, at scattered keys.

CREATE TABLE sessions (id int PRIMARY KEY, user_id int NOT NULL, expires_at timestamptz NOT NULL, token text);

CREATE PROCEDURE fill() LANGUAGE sql AS $$
    INSERT INTO sessions SELECT n, pick(100000), moment(n), noise(32) FROM generate_series(1, scaled(1200000)) n;
$$;

CREATE PROCEDURE write_backlog() LANGUAGE plpgsql AS $$
DECLARE
    size int := scaled(1200000);
    stride CONSTANT bigint := 15485863; -- a prime, so that the walk meets no row twice
    row_id int := 1;
BEGIN
    FOR n IN 1..scaled(50000) LOOP
        FOR step IN 1..18 LOOP
            row_id := 1 + (row_id - 1 + stride) % size;
            DELETE FROM sessions WHERE id = row_id;
        END LOOP;
        row_id := 1 + (row_id - 1 + stride) % size;
        UPDATE sessions SET expires_at = moment(size + n) WHERE id = row_id;
        INSERT INTO sessions VALUES (size + n, pick(100000), moment(size + n), noise(32));
        COMMIT;
    END LOOP;
END $$;
