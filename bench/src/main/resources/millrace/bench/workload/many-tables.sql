-- Small tables, each made in a transaction of its own, since one could not lock them all.

CREATE PROCEDURE in_each_table(template text) LANGUAGE plpgsql AS $$
BEGIN
    SET synchronous_commit = off;
    FOR n IN 1..scaled(500) LOOP
        EXECUTE replace(template, '#', n::text);
        COMMIT;
    END LOOP;
END $$;

CREATE PROCEDURE fill() LANGUAGE plpgsql AS $$
BEGIN
    CALL in_each_table('
        CREATE TABLE t# (id serial PRIMARY KEY, hits int, title text, amount numeric(10, 2), seen_at timestamptz);
        INSERT INTO t# SELECT n, 0, noise(32), pick(100000) / 100.0, moment(n) FROM generate_series(1, 10) n');
END $$;

CREATE PROCEDURE write_backlog() LANGUAGE plpgsql AS $$
BEGIN
    CALL in_each_table('
        UPDATE t# SET hits = hits + 1 WHERE id <= 5; DELETE FROM t# WHERE id = 10; INSERT INTO t# (id) VALUES (11)');
END $$;

CREATE PROCEDURE migrate() LANGUAGE plpgsql AS $$
BEGIN
    CALL in_each_table('ALTER TABLE t# ADD added int; UPDATE t# SET added = 1 WHERE id = 1');
END $$;
