-- For each table or partition: its keys and indexes, and the tables that it inherits from. A partition gets the indexes
-- of its parent from the parent.
WITH chosen AS (
  SELECT c.*, c.oid::regclass::text AS name FROM pg_class c WHERE c.oid = ANY (?::int8[]::oid[])
), objects (owner, step, what, present, statement, required, unnamed) AS (
  SELECT t.oid, CASE WHEN indisprimary THEN 1 ELSE 2 END, 'the index ' || indexrelid::regclass,
    format($$EXISTS (SELECT FROM pg_index WHERE indrelid = %L::regclass AND (indexrelid = to_regclass(%L)
      OR indisunique = %L AND right(pg_get_indexdef(indexrelid, 0, true), %s) = %L))$$,
      name, indexrelid::regclass, indisunique, length(body), body),
    coalesce(format('ALTER TABLE %s ADD CONSTRAINT %I ', name, i.relname) || pg_get_constraintdef(k.oid),
      format('CREATE %s INDEX %I ON %s', uniqueness, i.relname, body)),
    indisprimary OR indisreplident,
    coalesce(format('ALTER TABLE %s ADD ', name) || pg_get_constraintdef(k.oid),
      format('CREATE %s INDEX ON %s', uniqueness, body))
  FROM chosen t JOIN pg_index ON indrelid = t.oid JOIN pg_class i ON i.oid = indexrelid
    LEFT JOIN pg_constraint k ON conindid = indexrelid AND conrelid = t.oid AND contype IN ('p', 'u', 'x'),
    CAST(CASE WHEN indisunique THEN 'UNIQUE ' ELSE '' END AS text) uniqueness,
    -- All from the table's name on. Without ONLY, a partitioned table's index reaches its partitions.
    substr(pg_get_indexdef(indexrelid, 0, true), 1 + length(format('CREATE %sINDEX %I ON %s', uniqueness, i.relname,
      CASE WHEN t.relkind = 'p' THEN 'ONLY ' END))) body
  WHERE indisvalid AND NOT i.relispartition

  UNION ALL
  SELECT t.oid, 2 + inhseqno, format('the inheritance of %s from %s', t.name, p.name),
    format('EXISTS (SELECT FROM pg_inherits WHERE inhrelid = %L::regclass AND inhparent = %L::regclass)', t.name, p.name),
    format('ALTER TABLE %s INHERIT %s', t.name, p.name), false, NULL
  FROM chosen t JOIN pg_inherits ON inhrelid = t.oid JOIN chosen p ON p.oid = inhparent
  WHERE NOT t.relispartition
)
SELECT owner, what, present, statement, required, unnamed FROM objects ORDER BY step, what
