-- A key declared on a partitioned table is listed once, if any partition lacks an index for it.
WITH RECURSIVE copy AS (
    SELECT oid AS declared, oid, conrelid FROM pg_constraint WHERE contype = 'f' AND conparentid = 0
    UNION ALL
    SELECT copy.declared, k.oid, k.conrelid
    FROM copy
    JOIN pg_constraint k ON k.conparentid = copy.oid AND k.conrelid <> copy.conrelid
),
bare AS (
    SELECT copy.declared AS oid, sum(c.bytes) AS bytes
    FROM copy
    JOIN sized c ON c.oid = copy.conrelid AND c.relkind = 'r'
    WHERE copy.oid NOT IN (SELECT constraint_oid FROM foreign_key_index) AND c.oid NOT IN (SELECT oid FROM of_extension)
    GROUP BY copy.declared
)
SELECT k.conrelid::regclass::text AS "table", key.columns, min(k.confrelid::regclass::text) AS referenced_table,
       max(bare.bytes) AS bytes, pg_size_pretty(max(bare.bytes)) AS size,
       format('CREATE INDEX %sON %s (%s);', CASE WHEN t.relkind = 'r' THEN 'CONCURRENTLY ' END,
              k.conrelid::regclass, key.columns) AS fix,
       CASE WHEN t.relkind = 'p' THEN 'Indexing a partitioned table blocks writes to it until done.' END AS caution
FROM bare
JOIN pg_constraint k USING (oid)
JOIN pg_class t ON t.oid = k.conrelid,
LATERAL (SELECT string_agg(quote_ident(attname), ', ' ORDER BY array_position(k.conkey, attnum)) AS columns
         FROM pg_attribute WHERE attrelid = k.conrelid AND attnum = ANY (k.conkey)) AS key
GROUP BY k.conrelid, t.relkind, key.columns
ORDER BY bytes DESC, 1, 2
