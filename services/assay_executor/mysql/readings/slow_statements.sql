-- Timers are in picoseconds.
SELECT LEFT(digest, 16) AS statement_id, count_star AS calls, ROUND(sum_timer_wait / 1e9, 1) AS total_ms,
       ROUND(avg_timer_wait / 1e9, 1) AS mean_ms, ROUND(max_timer_wait / 1e9, 1) AS max_ms,
       sum_rows_sent + sum_rows_affected AS `rows`, sum_rows_examined AS rows_examined,
       LEFT(digest_text, 2000) AS statement
FROM performance_schema.events_statements_summary_by_digest
WHERE digest IS NOT NULL AND (DATABASE() IS NULL OR schema_name = DATABASE())
ORDER BY sum_timer_wait DESC
