-- Like sysbench's oltp_write_only with uniform keys: little to condense, and a secondary index to keep.

DO $do$ BEGIN
    EXECUTE for_each(4, $$
        CREATE TABLE items_# (id int PRIMARY KEY, k int NOT NULL, c char(120) NOT NULL, pad char(60) NOT NULL);
        CREATE INDEX ON items_# (k);

        CREATE PROCEDURE transact_#(indexed int, unindexed int, replaced int) LANGUAGE plpgsql AS $body$
        BEGIN
            UPDATE items_# SET k = k + 1 WHERE id = indexed;
            UPDATE items_# SET c = noise(119) WHERE id = unindexed;
            DELETE FROM items_# WHERE id = replaced;
            INSERT INTO items_# VALUES (replaced, pick(scaled(250000)), noise(119), noise(59));
        END $body$;
    $$);
END $do$;

CREATE PROCEDURE fill() LANGUAGE plpgsql AS $do$
BEGIN
    EXECUTE for_each(4, $$
        INSERT INTO items_# SELECT n, pick(scaled(250000)), noise(119), noise(59) FROM generate_series(1, scaled(250000)) n;
    $$);
END $do$;

CREATE PROCEDURE write_backlog() LANGUAGE plpgsql AS $$
DECLARE
    size int := scaled(250000);
BEGIN
    FOR n IN 1..scaled(170000) LOOP
        CASE pick(4)
            WHEN 1 THEN CALL transact_1(pick(size), pick(size), pick(size));
            WHEN 2 THEN CALL transact_2(pick(size), pick(size), pick(size));
            WHEN 3 THEN CALL transact_3(pick(size), pick(size), pick(size));
            WHEN 4 THEN CALL transact_4(pick(size), pick(size), pick(size));
        END CASE;
        COMMIT;
    END LOOP;
END $$;
