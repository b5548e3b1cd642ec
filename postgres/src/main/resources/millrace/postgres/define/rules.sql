-- For each table: what only an application that writes to it needs, and a copy has done without.
WITH chosen AS (
  SELECT oid, oid::regclass::text AS name FROM pg_class WHERE oid = ANY (?::int8[]::oid[])
), objects (owner, what, present, statement) AS (
  SELECT oid, format('the NOT NULL of %s.%I', name, attname),
    format('(SELECT attnotnull FROM pg_attribute WHERE attrelid = %L::regclass AND attname = %L)', name, attname),
    format('ALTER TABLE %s ALTER %I SET NOT NULL', name, attname)
  FROM chosen JOIN pg_attribute ON attrelid = oid AND attnum > 0 AND NOT attisdropped AND attnotnull

  UNION ALL
  SELECT oid, format('the lack of a default in %s.%I', name, attname),
    format('(SELECT NOT atthasdef FROM pg_attribute WHERE attrelid = %L::regclass AND attname = %L)', name, attname),
    format('ALTER TABLE %s ALTER %I DROP DEFAULT', name, attname)
  FROM chosen JOIN pg_attribute ON attrelid = oid AND attnum > 0 AND NOT attisdropped AND NOT atthasdef AND attidentity = ''
)
SELECT owner, what, present, statement, false, NULL FROM objects ORDER BY what
