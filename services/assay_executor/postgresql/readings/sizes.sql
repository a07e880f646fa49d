-- Tables by size, each with its partitions. The parts are measured apart, as any of them may be locked.
WITH index_size AS (
    SELECT i.indrelid AS oid, sum(c.bytes) AS bytes FROM pg_index i JOIN sized c ON c.oid = i.indexrelid GROUP BY 1
),
measured AS (
    SELECT c.root, sum(i.bytes) AS index_bytes,
           -- Negative until the table is first analyzed; before version 14, zero.
           sum(c.reltuples::numeric) FILTER (WHERE c.relkind <> 'p' AND c.reltuples > 0) AS estimated_rows,
           sum(c.bytes + CASE WHEN t.oid IS NULL THEN 0
                              WHEN c.oid IN (SELECT oid FROM locked) OR t.oid IN (SELECT oid FROM locked)
                                  THEN t.relpages * current_setting('block_size')::bigint
                              ELSE coalesce(pg_relation_size(t.oid), 0) END) AS table_bytes
    FROM sized c
    LEFT JOIN pg_class t ON t.oid = c.reltoastrelid
    LEFT JOIN index_size i ON i.oid = c.oid
    WHERE c.relkind IN ('r', 'm', 'p')
    GROUP BY c.root
)
SELECT root::text AS "table", bytes, pg_size_pretty(bytes) AS size, pg_size_pretty(table_bytes) AS table_size,
       pg_size_pretty(coalesce(index_bytes, 0)) AS index_size, estimated_rows
FROM measured, LATERAL (SELECT table_bytes + coalesce(index_bytes, 0) AS bytes) AS total
ORDER BY bytes DESC NULLS LAST, 1
