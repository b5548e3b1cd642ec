-- Four tables of a million rows, which a loader can copy side by side.

DO $do$ BEGIN
    EXECUTE for_each(4, $$
        CREATE TABLE items_# (id int PRIMARY KEY, k int NOT NULL, c char(120) NOT NULL, pad char(60) NOT NULL);
        CREATE INDEX ON items_# (k);
    $$);
END $do$;

CREATE PROCEDURE fill() LANGUAGE plpgsql AS $do$
BEGIN
    EXECUTE for_each(4, $$
        INSERT INTO items_# SELECT n, pick(scaled(1000000)), noise(119), noise(59) FROM generate_series(1, scaled(1000000)) n;
    $$);
END $do$;
