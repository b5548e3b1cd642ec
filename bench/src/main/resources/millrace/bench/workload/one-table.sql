-- One table of four million rows, which a loader must split to use several connections.

CREATE TABLE items (id int PRIMARY KEY, k int NOT NULL, c char(120) NOT NULL, pad char(60) NOT NULL);
CREATE INDEX ON items (k);

CREATE PROCEDURE fill() LANGUAGE sql AS $$
    INSERT INTO items SELECT n, pick(scaled(4000000)), noise(119), noise(59) FROM generate_series(1, scaled(4000000)) n;
$$;
