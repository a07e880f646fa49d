-- Of the last day, since the log can be very large.
SELECT toString(normalized_query_hash) AS statement_id, any(user) AS role, count() AS calls,
    sum(query_duration_ms) AS total_ms, round(avg(query_duration_ms), 1) AS mean_ms, max(query_duration_ms) AS max_ms,
    sum(read_rows) AS rows_read, normalizeQuery(any(query)) AS statement
FROM system.query_log
WHERE event_date >= yesterday() AND event_time > now() - 86400 AND type = 'QueryFinish' AND is_initial_query
    AND query_id NOT LIKE 'assay-%'
GROUP BY normalized_query_hash
ORDER BY total_ms DESC
