-- A text key and a composite key, which cost more to hash, sort and compare than a number.

CREATE TABLE customers (email text PRIMARY KEY, visits int NOT NULL, name text);
CREATE TABLE order_lines (
    tenant text, order_code varchar(20), line int, quantity int NOT NULL, note text,
    PRIMARY KEY (tenant, order_code, line));

CREATE FUNCTION email_of(n int) RETURNS text IMMUTABLE RETURN left(md5(n::text), 16) || '@example.com';
CREATE FUNCTION tenant_of(n int) RETURNS text IMMUTABLE RETURN 'tenant-' || (n % 50)::text;
CREATE FUNCTION code_of(n int) RETURNS text IMMUTABLE RETURN 'ORDER-' || lpad(n::text, 10, '0');

CREATE PROCEDURE fill() LANGUAGE sql AS $$
    INSERT INTO customers SELECT email_of(n), 0, noise(20) FROM generate_series(1, scaled(250000)) n;
    INSERT INTO order_lines SELECT tenant_of(n), code_of(n), line, 1, noise(30)
    FROM generate_series(1, scaled(200000)) n, generate_series(1, 2) line;
$$;

CREATE PROCEDURE write_backlog() LANGUAGE plpgsql AS $$
DECLARE
    orders int := scaled(200000);
    customer int;
    amended int;
BEGIN
    FOR n IN 1..scaled(120000) LOOP
        customer := pick(scaled(250000));
        amended := pick(orders);
        orders := orders + 1;
        UPDATE customers SET visits = visits + 1 WHERE email = email_of(customer);
        UPDATE order_lines SET quantity = quantity + 1
        WHERE tenant = tenant_of(amended) AND order_code = code_of(amended) AND line = 1;
        DELETE FROM order_lines WHERE tenant = tenant_of(n) AND order_code = code_of(n) AND line = 2;
        INSERT INTO order_lines VALUES
            (tenant_of(orders), code_of(orders), 1, 1, noise(30)), (tenant_of(orders), code_of(orders), 2, 1, noise(30));
        COMMIT;
    END LOOP;
END $$;
