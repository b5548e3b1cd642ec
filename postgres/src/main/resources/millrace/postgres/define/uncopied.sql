-- What an application may need that no copy gets, and whether a PostgreSQL target gets it after all.
WITH chosen AS (
  SELECT oid FROM pg_class WHERE oid = ANY (?::int8[]::oid[])
), objects (catalog, oid, namespace, what, reaches_postgresql) AS (
  SELECT 'pg_class'::regclass, oid, relnamespace,
    CASE relkind WHEN 'v' THEN 'view ' WHEN 'm' THEN 'materialized view ' ELSE 'table ' END || oid::regclass, false
  FROM pg_class WHERE relkind IN ('v', 'm', 'f', 'r', 'p') AND NOT relispartition AND oid NOT IN (SELECT oid FROM chosen)
  UNION ALL
  SELECT 'pg_proc'::regclass, oid, pronamespace,
    CASE prokind WHEN 'p' THEN 'procedure ' ELSE 'function ' END || oid::regprocedure, false
  FROM pg_proc
  UNION ALL
  SELECT 'pg_trigger'::regclass, oid, NULL, format('trigger %I on %s', tgname, tgrelid::regclass), false
  FROM pg_trigger WHERE NOT tgisinternal AND tgrelid IN (SELECT oid FROM chosen)
  UNION ALL
  SELECT 'pg_policy'::regclass, oid, NULL, format('policy %I on %s', polname, polrelid::regclass), false
  FROM pg_policy WHERE polrelid IN (SELECT oid FROM chosen)
  UNION ALL
  SELECT 'pg_policy'::regclass, 0, NULL,
    format('row security on %s%s', oid::regclass, CASE WHEN relforcerowsecurity THEN ', which is forced' END), false
  FROM pg_class WHERE relrowsecurity AND oid IN (SELECT oid FROM chosen)
  UNION ALL
  SELECT 'pg_rewrite'::regclass, oid, NULL, format('rule %I on %s', rulename, ev_class::regclass), false
  FROM pg_rewrite WHERE ev_class IN (SELECT oid FROM chosen)
  UNION ALL
  SELECT 'pg_largeobject'::regclass, 0, NULL, 'large objects', false WHERE EXISTS (SELECT FROM pg_largeobject_metadata)
  UNION ALL
  SELECT 'pg_description'::regclass, 0, NULL, 'comments on tables and columns', false
  WHERE EXISTS (SELECT FROM pg_description WHERE classoid = 'pg_class'::regclass AND objoid IN (SELECT oid FROM chosen))
  UNION ALL
  SELECT 'pg_constraint'::regclass, oid, connamespace,
    format('check constraint %I on %s', conname, CASE conrelid WHEN 0 THEN contypid::regtype::text ELSE conrelid::regclass::text END),
    conrelid <> 0
  FROM pg_constraint WHERE contype = 'c' AND (conrelid = 0 OR conrelid IN (SELECT oid FROM chosen))
  UNION ALL
  SELECT 'pg_attrdef'::regclass, d.oid, NULL, format('default or expression of %s.%I', adrelid::regclass, attname), true
  FROM pg_attrdef d JOIN pg_attribute ON attrelid = adrelid AND attnum = adnum
  WHERE adrelid IN (SELECT oid FROM chosen) AND pg_get_expr(adbin, adrelid) NOT LIKE 'nextval(%::regclass)'
)
SELECT what, reaches_postgresql FROM objects o
WHERE coalesce(namespace::regnamespace::text, '') !~ '^(pg_.*|information_schema|millrace)$'
  AND NOT EXISTS (SELECT FROM pg_depend WHERE classid = catalog AND objid = o.oid AND deptype IN ('e', 'i') AND catalog <> 'pg_attrdef'::regclass)
ORDER BY what
