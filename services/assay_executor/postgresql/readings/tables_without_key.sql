-- Tables with no primary key, and no unique index on NOT NULL columns to stand in for one.
WITH keyless AS (
    SELECT root, sum(bytes) AS bytes
    FROM sized c
    WHERE relkind = 'r' AND oid NOT IN (SELECT oid FROM of_extension)
      AND oid NOT IN (
          SELECT table_oid FROM user_index i
          WHERE valid AND is_unique AND predicate = ''
            AND keys <@ ARRAY(SELECT attnum FROM pg_attribute WHERE attrelid = i.table_oid AND attnotnull))
    GROUP BY root
)
SELECT root::text AS "table", bytes, pg_size_pretty(bytes) AS size,
       CASE WHEN t.relhassubclass THEN NULL
            WHEN id.attnum IS NOT NULL THEN format('ALTER TABLE %s ADD PRIMARY KEY (id);', root)
            ELSE format('ALTER TABLE %s ADD COLUMN id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY;', root)
       END AS fix,
       CASE WHEN t.relkind = 'p' THEN 'The key of a partitioned table must include its partition columns.'
            WHEN t.relhassubclass THEN 'Each table that inherits from it needs a key of its own.'
            WHEN id.attnum IS NOT NULL THEN 'The fix locks the table, and fails if id repeats or is NULL.'
            ELSE 'The fix rewrites the table under an exclusive lock. Prefer a natural key if it has one.'
       END AS caution
FROM keyless
JOIN pg_class t ON t.oid = root
LEFT JOIN pg_attribute id ON id.attrelid = root AND id.attname = 'id'
ORDER BY bytes DESC, 1
