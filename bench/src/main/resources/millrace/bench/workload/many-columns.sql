-- One table of 10,000 rows, with a key and then numbers and short texts in turn.

DO $$
BEGIN
    EXECUTE format('CREATE TABLE wide (id int PRIMARY KEY, hits int, %s)', for_each(scaled(100) / 2 - 1, 'n# int, t# text', ', '));
    EXECUTE format(
        'CREATE PROCEDURE add_rows(first int, last int) LANGUAGE sql AS %L',
        format('INSERT INTO wide SELECT n, 0, %s FROM generate_series(first, last) n',
            for_each(scaled(100) / 2 - 1, 'n + #, ((n + #) % 100)::text', ', ')));
END $$;

CREATE PROCEDURE fill() LANGUAGE sql AS 'CALL add_rows(1, 10000)';

CREATE PROCEDURE write_backlog() LANGUAGE sql AS $$
    UPDATE wide SET hits = hits + 1 WHERE id % 2 = 0;
    DELETE FROM wide WHERE id % 10 = 1;
    CALL add_rows(10001, 15000);
$$;

CREATE PROCEDURE migrate() LANGUAGE plpgsql AS $$
BEGIN
    ALTER TABLE wide ADD added int;
    UPDATE wide SET added = 1 WHERE id = 2;
END $$;
