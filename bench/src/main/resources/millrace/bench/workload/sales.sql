-- Mixed changes to one table that can be summed by region. Aggregates need whole old rows in the log.

CREATE TABLE sales (id int PRIMARY KEY, region int NOT NULL, amount bigint NOT NULL, note varchar(80));
ALTER TABLE sales REPLICA IDENTITY FULL;

CREATE PROCEDURE fill() LANGUAGE sql AS $$
    INSERT INTO sales SELECT n, pick(50), pick(10000), noise(60) FROM generate_series(1, scaled(400000)) n;
$$;

CREATE PROCEDURE write_backlog() LANGUAGE plpgsql AS $$
DECLARE
    size int := scaled(400000);
    raised int;
    moved int;
BEGIN
    FOR n IN 1..scaled(150000) LOOP
        raised := n + pick(size - 1);
        moved := n + pick(size - 1);
        UPDATE sales SET amount = amount + 1 WHERE id = raised;
        UPDATE sales SET region = pick(50), note = noise(60) WHERE id = moved;
        DELETE FROM sales WHERE id = n;
        INSERT INTO sales VALUES (size + n, pick(50), pick(10000), noise(60));
        COMMIT;
    END LOOP;
END $$;
