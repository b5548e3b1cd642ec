-- For each table or partition: its keys and indexes, and the tables that it inherits from. A partition gets the indexes
-- of its parent from the parent.
WITH chosen AS (
  SELECT c.*, c.oid::regclass::text AS name FROM pg_class c WHERE c.oid = ANY (?::int8[]::oid[])
), objects (owner, step, what, present, statement, required) AS (
  SELECT t.oid, CASE WHEN indisprimary THEN 1 ELSE 2 END, 'the index ' || indexrelid::regclass,
    format('EXISTS (SELECT FROM pg_index WHERE indexrelid = to_regclass(%L) AND indrelid = %L::regclass)',
      indexrelid::regclass, name),
    CASE WHEN k.oid IS NOT NULL
      THEN format('ALTER TABLE %s ADD CONSTRAINT %I %s', name, conname, pg_get_constraintdef(k.oid))
      ELSE replace(pg_get_indexdef(indexrelid, 0, true), format('INDEX %I ON ONLY ', i.relname),
        format('INDEX %I ON ', i.relname)) END,
    indisprimary OR indisreplident
  FROM chosen t JOIN pg_index ON indrelid = t.oid JOIN pg_class i ON i.oid = indexrelid
    LEFT JOIN pg_constraint k ON conindid = indexrelid AND conrelid = t.oid AND contype IN ('p', 'u', 'x')
  WHERE indisvalid AND NOT i.relispartition

  UNION ALL
  SELECT t.oid, 2 + inhseqno, format('the inheritance of %s from %s', t.name, p.name),
    format('EXISTS (SELECT FROM pg_inherits WHERE inhrelid = %L::regclass AND inhparent = %L::regclass)', t.name, p.name),
    format('ALTER TABLE %s INHERIT %s', t.name, p.name), false
  FROM chosen t JOIN pg_inherits ON inhrelid = t.oid JOIN chosen p ON p.oid = inhparent
  WHERE NOT t.relispartition
)
SELECT owner, what, present, statement, required FROM objects ORDER BY step, what
