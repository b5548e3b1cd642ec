-- Rows that carry the time of their commit, for measuring latency beside another workload.

CREATE TABLE probes (id int PRIMARY KEY, sent_at timestamptz NOT NULL);

CREATE PROCEDURE send_probe() LANGUAGE sql AS $$
    INSERT INTO probes SELECT coalesce(max(id), 0) + 1, clock_timestamp() FROM probes;
$$;

-- Runs at the target, and looks every millisecond. Both results are in milliseconds, or NULL if time ran out.
CREATE PROCEDURE watch_probes(wanted int, patience interval, OUT median float8, OUT percentile_99 float8)
LANGUAGE plpgsql AS $$
DECLARE
    began timestamptz := clock_timestamp();
    seen int := (SELECT coalesce(max(id), 0) FROM probes);
    delays float8[] := '{}';
    probe probes;
BEGIN
    WHILE cardinality(delays) < wanted LOOP
        IF clock_timestamp() > began + patience THEN
            RETURN;
        END IF;
        FOR probe IN SELECT * FROM probes WHERE id > seen ORDER BY id LOOP
            delays := delays || 1000 * extract(epoch FROM clock_timestamp() - probe.sent_at)::float8;
            seen := probe.id;
        END LOOP;
        PERFORM pg_sleep(0.001);
        COMMIT;
    END LOOP;
    SELECT percentile_cont(0.5) WITHIN GROUP (ORDER BY delay), percentile_cont(0.99) WITHIN GROUP (ORDER BY delay)
    INTO median, percentile_99 FROM unnest(delays) delay;
END $$;
