-- A replica turns read-only when it loses its keeper.
SELECT 'table' AS kind, concat(database, '.', table) AS name,
    if(is_readonly OR is_session_expired, 'disconnected', 'active') AS state,
    absolute_delay AS lag_seconds, queue_size
FROM system.replicas
WHERE {scope}
ORDER BY state DESC, lag_seconds DESC
