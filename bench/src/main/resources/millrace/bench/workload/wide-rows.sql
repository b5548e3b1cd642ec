-- A key and 100 columns of ten types, some NULL. An update changes three, but the log carries them all.

DO $do$ BEGIN
    EXECUTE format('CREATE TABLE wide (id int PRIMARY KEY, %s)', for_each(10, $$
        count_# int, total_# bigint, price_# numeric(12, 2), ratio_# float8, flag_# boolean,
        day_# date, time_# timestamptz, code_# varchar(12), note_# text, reference_# uuid
    $$, ','));

    EXECUTE format($$
        CREATE PROCEDURE add_rows(first_id int, last_id int) LANGUAGE plpgsql
        SET plan_cache_mode = force_generic_plan AS $body$
        BEGIN
            INSERT INTO wide SELECT n, %s FROM generate_series(first_id, last_id) n;
        END $body$
    $$, for_each(10, $$
        pick(1000), n * 1000003::bigint * #, pick(1000000) / 100.0, random(), random() < 0.5,
        date '2020-01-01' + pick(2000), moment(pick(86400)), 'code' || pick(9999),
        CASE WHEN random() < 0.7 THEN noise(24) END, noise(32)::uuid
    $$, ','));
END $do$;

CREATE PROCEDURE fill() LANGUAGE sql AS 'CALL add_rows(1, scaled(100000))';

CREATE PROCEDURE write_backlog() LANGUAGE plpgsql AS $$
DECLARE
    size int := scaled(100000);
    row_id int;
BEGIN
    FOR n IN 1..scaled(45000) LOOP
        FOR step IN 1..4 LOOP
            row_id := pick(size);
            UPDATE wide SET count_1 = count_1 + 1, time_5 = moment(n), note_10 = noise(24) WHERE id = row_id;
        END LOOP;
        size := size + 1;
        CALL add_rows(size, size);
        COMMIT;
    END LOOP;
END $$;
