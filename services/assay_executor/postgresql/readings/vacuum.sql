-- Dead rows by table. Partitions are listed apart, since each is vacuumed alone.
WITH counted AS (
    SELECT oid, pg_stat_get_live_tuples(oid) AS live, pg_stat_get_dead_tuples(oid) AS dead,
           NOT EXISTS (SELECT FROM pg_options_to_table(reloptions)
                       WHERE CASE WHEN option_name = 'autovacuum_enabled' THEN NOT option_value::bool END) AS automatic
    FROM relation
    WHERE relkind IN ('r', 'm')
    UNION ALL
    SELECT NULL, NULL, NULL, false WHERE NOT current_setting('autovacuum')::bool  -- a row for the server itself
)
SELECT oid::regclass::text AS "table", live AS live_rows, dead AS dead_rows,
       round(100.0 * dead / greatest(live + dead, 1), 1) AS dead_percent,
       date_trunc('second', greatest(pg_stat_get_last_vacuum_time(oid), pg_stat_get_last_autovacuum_time(oid)))
           AS last_vacuum,
       date_trunc('second', greatest(pg_stat_get_last_analyze_time(oid), pg_stat_get_last_autoanalyze_time(oid)))
           AS last_analyze,
       'VACUUM (ANALYZE) ' || oid::regclass || ';' AS fix,
       CASE WHEN NOT automatic THEN coalesce('table ' || oid::regclass, 'the whole server') END AS autovacuum_off,
       CASE WHEN oid IS NULL THEN 'ALTER SYSTEM SET autovacuum = on; SELECT pg_reload_conf();'
            WHEN NOT automatic THEN format('ALTER TABLE %s RESET (autovacuum_enabled);', oid::regclass)
       END AS autovacuum_fix
FROM counted
-- Weighted by their share, so that a few dead rows in each of many large tables do not crowd out a bloated one.
ORDER BY automatic AND dead < 1000, dead::numeric * dead / greatest(live + dead, 1) DESC, 1
