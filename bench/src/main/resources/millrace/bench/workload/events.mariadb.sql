-- The backlog of events.sql.

BEGIN NOT ATOMIC
    DECLARE batches int DEFAULT GREATEST(10, 20000 * ${scale});
    FOR batch IN 1..batches DO
        INSERT INTO events
        SELECT n, TIMESTAMP '2023-11-14 22:13:20' + INTERVAL n SECOND, 1 + FLOOR(RAND() * 1000000), CONCAT('kind', n % 20),
            (1 + FLOOR(RAND() * 1000000)) / 100,
            INSERT(INSERT(INSERT(INSERT(MD5(RAND()), 21, 0, '-'), 17, 0, '-'), 13, 0, '-'), 9, 0, '-'),
            JSON_OBJECT('token', MD5(RAND()), 'sequence', n)
        FROM (SELECT batch * 100 + seq AS n FROM seq_0_to_99) numbers;
    END FOR;
END
