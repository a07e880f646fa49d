-- This database's statements, by the time that they have taken in all. The server keeps the literals of
-- utility statements, and of some others, so the text is stripped like any session's.
SELECT queryid AS statement_id, pg_get_userbyid(userid) AS role, calls,
       round(total_exec_time::numeric) AS total_ms, round(mean_exec_time::numeric, 1) AS mean_ms,
       round(max_exec_time::numeric, 1) AS max_ms, rows, shared_blks_read AS blocks_read,
       temp_blks_written AS temporary_blocks, left(query, 2000) AS statement
FROM pg_stat_statements
WHERE dbid = (SELECT oid FROM pg_database WHERE datname = current_database()) AND queryid IS NOT NULL
ORDER BY total_exec_time DESC
