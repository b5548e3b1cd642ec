-- Inserts only, 100 to a transaction: nothing to condense.

CREATE TABLE events (
    id bigint PRIMARY KEY, happened_at timestamptz NOT NULL, user_id int, kind varchar(20),
    amount numeric(12, 2), reference uuid, payload jsonb);

CREATE PROCEDURE fill() LANGUAGE sql AS '';

CREATE PROCEDURE write_backlog() LANGUAGE plpgsql AS $$
BEGIN
    FOR batch IN 1..scaled(20000) LOOP
        INSERT INTO events
        SELECT n, moment(n), pick(1000000), 'kind' || n % 20, pick(1000000) / 100.0, noise(32)::uuid,
            jsonb_build_object('sequence', n, 'token', noise(32))
        FROM generate_series(batch * 100::bigint, batch * 100::bigint + 99) n;
        COMMIT;
    END LOOP;
END $$;
