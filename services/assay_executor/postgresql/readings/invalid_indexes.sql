-- Indexes that the planner may not use. One that is still being built is invalid too, and is left alone.
SELECT i.oid::regclass::text AS index, i.table_oid::regclass::text AS "table", c.bytes, pg_size_pretty(c.bytes) AS size,
       CASE WHEN i.relkind = 'I' THEN NULL
            WHEN leftover AND NOT i.pinned THEN i.dropping
            ELSE format('REINDEX INDEX CONCURRENTLY %s;', i.oid::regclass) END AS fix,
       CASE WHEN i.relkind = 'I' THEN 'It becomes valid once every partition has an index attached to it.'
            WHEN leftover THEN 'An interrupted REINDEX left it behind.'
            WHEN i.is_unique THEN 'It is unique, so remove any duplicate rows first.' END AS caution
FROM user_index i
JOIN sized c USING (oid),
LATERAL (SELECT i.oid::regclass::text ~ '_cc(new|old)\d*"?$' AS leftover) AS name
WHERE NOT i.valid
  -- The progress view hides the table from other roles, but the builder's lock shows it.
  AND i.table_oid NOT IN (SELECT l.relation FROM pg_stat_progress_create_index p JOIN pg_locks l USING (pid)
                          WHERE p.datname = current_database() AND l.mode = 'ShareUpdateExclusiveLock'
                            AND l.relation IS NOT NULL)
ORDER BY i.is_unique DESC, c.bytes DESC, 1
