-- A relation's name as SQL, whether TABLESAMPLE works on it, and the columns that the role may read.
-- Types such as json and point have no equality, so all but the common categories are compared as text.
SELECT c.oid::pg_catalog.regclass::text,
       c.relkind IN ('r', 'm', 'p'),
       a.attname,
       pg_catalog.format_type(a.atttypid, a.atttypmod),
       pg_catalog.quote_ident(a.attname)
           || CASE WHEN t.typcategory IN ('B', 'D', 'E', 'I', 'N', 'S', 'T') THEN '' ELSE '::text COLLATE "C"' END
FROM pg_catalog.pg_class AS c
LEFT JOIN pg_catalog.pg_attribute AS a
    ON a.attrelid = c.oid AND a.attnum > 0 AND NOT a.attisdropped
    AND pg_catalog.has_column_privilege(c.oid, a.attnum, 'SELECT')
LEFT JOIN pg_catalog.pg_type AS t ON t.oid = a.atttypid
WHERE c.oid = pg_catalog.to_regclass(
    pg_catalog.concat_ws('.', pg_catalog.quote_ident(NULLIF(%(schema)s, '')), pg_catalog.quote_ident(%(name)s))
)
ORDER BY a.attnum
