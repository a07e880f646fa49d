-- Indexes that enforce nothing and have never been scanned, on any partition. Those that can go come first.
WITH usage AS (
    SELECT c.root AS oid, sum(c.bytes) AS bytes,
           sum(pg_stat_get_numscans(i.table_oid)) + sum(t.index_scans) AS table_scans,
           bool_or(i.oid IN (SELECT index_oid FROM foreign_key_index)) AS serves_key,
           -- Of two alike the planner scans one, and the duplicates' reading may advise dropping that one.
           bool_or(i.oid IN (SELECT cover FROM covered_index)) AS covers
    FROM user_index i
    JOIN sized c USING (oid)
    JOIN (SELECT table_oid, sum(pg_stat_get_numscans(oid)) AS index_scans FROM user_index GROUP BY 1) t USING (table_oid)
    GROUP BY c.root
    HAVING sum(pg_stat_get_numscans(i.oid)) = 0
),
-- A database has no time of its own until it is reset. The archiver's moves when a crash wipes every count, and
-- the time spent in sessions, from version 14, tells a new database on an old server.
counting AS (
    SELECT floor(least(extract(epoch FROM now() - greatest(d.stats_reset, a.stats_reset)),
                       (to_jsonb(d) ->> 'session_time')::numeric / 1000) / 86400) AS days
    FROM pg_stat_database d, pg_stat_archiver a
    WHERE d.datname = current_database()
)
SELECT i.oid::regclass::text AS index, i.table_oid::regclass::text AS "table", u.bytes, pg_size_pretty(u.bytes) AS size,
       counting.days AS statistics_days, u.table_scans,
       CASE WHEN u.serves_key THEN 'a foreign key' WHEN u.covers THEN 'the work of a duplicate' END AS needed_for,
       c.cover::regclass::text AS covered_by,
       CASE WHEN NOT (u.serves_key OR u.covers) THEN i.dropping END AS fix
FROM usage u
JOIN user_index i USING (oid)
LEFT JOIN covered_index c USING (oid), counting
WHERE i.valid AND NOT i.is_unique AND NOT i.pinned
ORDER BY u.serves_key OR u.covers, u.bytes DESC, 1
