SELECT i.oid::regclass::text AS index, i.table_oid::regclass::text AS "table", i.cover::regclass::text AS covered_by,
       sum(c.bytes) AS bytes, pg_size_pretty(sum(c.bytes)) AS size, i.dropping AS fix
FROM covered_index i
JOIN sized c ON c.root = i.oid
GROUP BY i.oid, i.table_oid, i.cover, i.dropping
ORDER BY bytes DESC, 1
