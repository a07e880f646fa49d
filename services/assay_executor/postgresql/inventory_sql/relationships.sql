-- An entity's partition count and foreign keys, with those declared only on its partitions.
-- pg_partition_tree would lock every partition.
WITH RECURSIVE family (root, oid, kind) AS (
    SELECT oid, oid, relkind FROM pg_class WHERE oid = ANY (:oids::oid[])
    UNION ALL
    SELECT f.root, child.oid, child.relkind
    FROM family f, LATERAL (
        SELECT inhrelid AS oid, (SELECT relkind FROM pg_class WHERE oid = inhrelid) FROM pg_inherits
        WHERE inhparent = f.oid OFFSET 0
    ) AS child
    WHERE f.kind = 'p'
)
SELECT f.root,
       count(DISTINCT f.oid) FILTER (WHERE f.oid <> f.root AND f.kind <> 'p'),
       json_agg(key.parts) FILTER (WHERE key.parts IS NOT NULL)
FROM family f LEFT JOIN LATERAL (
    SELECT json_build_array(
        ARRAY(SELECT (SELECT attname FROM pg_attribute WHERE attrelid = k.conrelid AND attnum = n) FROM unnest(k.conkey) n),
        (SELECT nspname FROM pg_namespace WHERE oid = (SELECT relnamespace FROM pg_class WHERE oid = k.confrelid)),
        (SELECT relname FROM pg_class WHERE oid = k.confrelid),
        ARRAY(SELECT (SELECT attname FROM pg_attribute WHERE attrelid = k.confrelid AND attnum = n) FROM unnest(k.confkey) n)
    ) AS parts
    FROM pg_constraint k WHERE k.conrelid = f.oid AND k.contype = 'f' AND k.conparentid = 0 OFFSET 0
) AS key ON true
WHERE f.oid <> f.root OR key.parts IS NOT NULL
GROUP BY f.root
