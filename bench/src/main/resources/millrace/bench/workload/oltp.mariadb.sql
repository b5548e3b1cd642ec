-- The backlog of oltp.sql.

BEGIN NOT ATOMIC
    DECLARE size int DEFAULT GREATEST(10, 250000 * ${scale});
    DECLARE transactions int DEFAULT GREATEST(10, 170000 * ${scale});
    DECLARE items varchar(10);
    DECLARE replaced int;
    FOR n IN 1..transactions DO
        SET items = CONCAT('items_', 1 + FLOOR(RAND() * 4)), replaced = 1 + FLOOR(RAND() * size);
        START TRANSACTION;
        EXECUTE IMMEDIATE CONCAT('UPDATE ', items, ' SET k = k + 1 WHERE id = ', 1 + FLOOR(RAND() * size));
        EXECUTE IMMEDIATE CONCAT(
            'UPDATE ', items, ' SET c = LEFT(REPEAT(MD5(RAND()), 4), 119) WHERE id = ', 1 + FLOOR(RAND() * size));
        EXECUTE IMMEDIATE CONCAT('DELETE FROM ', items, ' WHERE id = ', replaced);
        EXECUTE IMMEDIATE CONCAT(
            'INSERT INTO ', items, ' VALUES (', replaced, ', ', 1 + FLOOR(RAND() * size),
            ', LEFT(REPEAT(MD5(RAND()), 4), 119), LEFT(REPEAT(MD5(RAND()), 2), 59))');
        COMMIT;
    END FOR;
END
