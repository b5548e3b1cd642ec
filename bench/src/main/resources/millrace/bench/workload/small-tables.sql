-- Inserts, updates and deletes spread over 300 small tables, so that no table gets a large batch.

DO $do$ BEGIN
    EXECUTE for_each(300, 'CREATE TABLE small_# (id int PRIMARY KEY, quantity int NOT NULL, label text);');

    -- A missing row is inserted, and one that exists is updated or, one time in four, deleted.
    EXECUTE format($$
        CREATE PROCEDURE change(table_number int, row_id int, deleting boolean) LANGUAGE plpgsql AS $body$
        BEGIN
            CASE table_number %s END CASE;
        END $body$
    $$, for_each(300, $$
        WHEN # THEN
            IF deleting THEN
                DELETE FROM small_# WHERE id = row_id;
            ELSE
                UPDATE small_# SET quantity = quantity + 1 WHERE id = row_id;
            END IF;
            IF NOT FOUND THEN
                INSERT INTO small_# VALUES (row_id, 0, noise(30));
            END IF;
    $$));
END $do$;

CREATE PROCEDURE fill() LANGUAGE plpgsql AS $$
BEGIN
    EXECUTE for_each(300, 'INSERT INTO small_# SELECT n, 0, noise(30) FROM generate_series(1, scaled(1000)) n;');
END $$;

CREATE PROCEDURE write_backlog() LANGUAGE plpgsql AS $$
BEGIN
    FOR n IN 1..scaled(130000) LOOP
        FOR step IN 1..5 LOOP
            CALL change(pick(300), pick(scaled(1250)), pick(4) = 1);
        END LOOP;
        COMMIT;
    END LOOP;
END $$;
