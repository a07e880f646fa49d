-- Each part is a column's number or an expression. Primary and unique keys are the indexes that enforce them.
SELECT i.indrelid, c.relname, (SELECT amname FROM pg_am WHERE oid = c.relam), i.indisunique, i.indisprimary,
       i.indkey::text, i.indnkeyatts,
       CASE WHEN i.indexprs IS NOT NULL THEN
           ARRAY(SELECT pg_get_indexdef(i.indexrelid, n, true) FROM generate_series(1, i.indnkeyatts) n)
       END,
       pg_get_expr(i.indpred, i.indrelid, true)
FROM pg_index i, LATERAL (SELECT relname, relam FROM pg_class WHERE oid = i.indexrelid OFFSET 0) AS c
WHERE i.indrelid = ANY (:oids::oid[]) AND i.indisvalid
ORDER BY c.relname
