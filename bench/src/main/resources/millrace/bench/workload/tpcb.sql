-- Like pgbench's TPC-B: small transactions, a few hot rows, and a table with no key.

CREATE TABLE branches (id int PRIMARY KEY, balance int NOT NULL, filler char(88));
CREATE TABLE tellers (id int PRIMARY KEY, branch int NOT NULL, balance int NOT NULL, filler char(84));
CREATE TABLE accounts (id int PRIMARY KEY, branch int NOT NULL, balance int NOT NULL, filler char(84));
CREATE TABLE history (teller int, branch int, account int, delta int, made_at timestamp, filler char(22));
ALTER TABLE history REPLICA IDENTITY FULL;

CREATE PROCEDURE fill() LANGUAGE sql AS $$
    INSERT INTO branches SELECT n, 0 FROM generate_series(1, 10) n;
    INSERT INTO tellers SELECT n, 1 + n % 10, 0 FROM generate_series(1, 100) n;
    INSERT INTO accounts SELECT n, 1 + n % 10, 0, '' FROM generate_series(1, scaled(1000000)) n;
$$;

CREATE PROCEDURE transact() LANGUAGE plpgsql AS $$
DECLARE
    account_id int := pick(scaled(1000000));
    teller_id int := pick(100);
    branch_id int := pick(10);
    amount int := pick(10000) - 5000;
BEGIN
    UPDATE accounts SET balance = balance + amount WHERE id = account_id;
    UPDATE tellers SET balance = balance + amount WHERE id = teller_id;
    UPDATE branches SET balance = balance + amount WHERE id = branch_id;
    INSERT INTO history VALUES (teller_id, branch_id, account_id, amount, moment(pick(86400)) AT TIME ZONE 'UTC');
END $$;

CREATE PROCEDURE write_backlog() LANGUAGE plpgsql AS $$
BEGIN
    FOR n IN 1..scaled(350000) LOOP
        CALL transact();
        COMMIT;
    END LOOP;
END $$;
