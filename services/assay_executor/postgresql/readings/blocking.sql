-- Every session in a chain of lock waits. Those at the head, which wait for nobody, come first.
WITH RECURSIVE
lock AS MATERIALIZED (
    SELECT pid, granted, mode, locktype,
           CASE WHEN NOT granted THEN (to_jsonb(l) ->> 'waitstart')::timestamptz END AS since,  -- from version 14
           CASE WHEN database IN (0, (SELECT oid FROM pg_database WHERE datname = current_database()))
                THEN relation::regclass::text END AS name
    FROM pg_locks l
    WHERE NOT granted OR locktype = 'tuple'
),
wait AS MATERIALIZED (
    SELECT w.pid, w.mode, pg_blocking_pids(w.pid) AS blockers,
           -- A wait for a row is a wait for a transaction, and only the waiter's tuple lock names the table.
           coalesce(w.name, (SELECT min(name) FROM lock WHERE pid = w.pid)) AS name,
           round(extract(epoch FROM clock_timestamp() - coalesce(w.since, s.query_start))) AS seconds
    FROM lock w
    LEFT JOIN other_session s USING (pid)
    WHERE NOT w.granted
),
edge AS (SELECT pid, unnest(blockers) AS blocker FROM wait),
behind AS (
    SELECT blocker AS head, pid FROM edge WHERE blocker NOT IN (SELECT pid FROM edge)
    UNION
    SELECT behind.head, edge.pid FROM behind JOIN edge ON edge.blocker = behind.pid
),
member AS (
    SELECT head AS pid, NULL AS blocked_by, count(*) AS sessions_waiting, max(seconds) AS wait_seconds,
           mode() WITHIN GROUP (ORDER BY name) AS name, NULL AS mode
    FROM behind JOIN wait USING (pid)
    GROUP BY head
    UNION ALL
    SELECT pid, array_to_string(blockers[1:10], ', '), NULL, seconds, name, mode FROM wait WHERE blockers <> '{}'
)
SELECT nullif(m.pid, 0) AS session, m.blocked_by, m.sessions_waiting, m.wait_seconds, m.name AS "table",
       m.mode AS wanted_lock, s.role, s.database, s.application,
       CASE WHEN m.pid = 0 THEN 'prepared transaction' ELSE s.state END AS state,
       s.transaction_seconds, s.statement, CASE WHEN m.blocked_by IS NULL THEN s.ending END AS fix
FROM member m
LEFT JOIN other_session s USING (pid)
ORDER BY m.sessions_waiting DESC NULLS LAST, m.wait_seconds DESC NULLS LAST, m.pid
