-- Updates of secondary unique keys. Now and then a value passes from one row to another, so that the order matters.

CREATE TABLE members (id int PRIMARY KEY, email text NOT NULL UNIQUE, seat int NOT NULL UNIQUE, logins int NOT NULL);

CREATE PROCEDURE fill() LANGUAGE sql AS $$
    INSERT INTO members SELECT n, noise(8) || '.' || n || '@example.com', n, 0 FROM generate_series(1, scaled(300000)) n;
$$;

CREATE PROCEDURE write_backlog() LANGUAGE plpgsql AS $$
DECLARE
    size int := scaled(300000);
    member int;
    freed_seat int;
BEGIN
    FOR n IN 1..scaled(140000) LOOP
        member := pick(size);
        UPDATE members SET email = noise(8) || '.' || id || '@example.com' WHERE id = member;
        member := pick(size);
        UPDATE members SET seat = size + n WHERE id = member RETURNING old.seat INTO freed_seat;
        member := pick(size);
        IF pick(100) = 1 THEN
            UPDATE members SET seat = freed_seat WHERE id = member;
        ELSE
            UPDATE members SET logins = logins + 1 WHERE id = member;
        END IF;
        COMMIT;
    END LOOP;
END $$;
