-- What every workload may call.

CREATE FUNCTION scaled(full_size int) RETURNS int IMMUTABLE RETURN greatest(10, full_size * ${scale});

-- From 1 to highest. Put it in a variable before a WHERE, which would call it for each row.
CREATE FUNCTION pick(highest int) RETURNS int RETURN 1 + floor(random() * highest);

CREATE FUNCTION noise(characters int) RETURNS text
    RETURN left(repeat(md5(random(0, 2000000000)::text), characters / 32 + 1), characters);

CREATE FUNCTION moment(seconds bigint) RETURNS timestamptz RETURN to_timestamp(1700000000 + seconds);

-- The template once for each number from 1 to times. Code written out so is planned once, unlike an EXECUTE in a loop.
CREATE FUNCTION for_each(times int, template text, separator text DEFAULT ' ') RETURNS text
    RETURN (SELECT string_agg(replace(template, '#', n::text), separator ORDER BY n) FROM generate_series(1, times) n);
