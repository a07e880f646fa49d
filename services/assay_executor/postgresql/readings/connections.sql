-- Connections against each limit: the server's, and any that a database or a role has.
WITH client AS (
    SELECT role, database, state FROM other_session WHERE is_client
    UNION ALL
    SELECT session_user, current_database(), 'active'
),
ceiling AS (
    SELECT 'the server' AS scope, NULL::name AS database, NULL::name AS role,
           current_setting('max_connections')::int - current_setting('superuser_reserved_connections')::int
               - coalesce(current_setting('reserved_connections', true)::int, 0) AS allowed
    UNION ALL
    SELECT format('database %I', datname), datname, NULL, datconnlimit FROM pg_database WHERE datconnlimit > 0
    UNION ALL
    SELECT format('role %I', rolname), NULL, rolname, rolconnlimit FROM pg_roles WHERE rolconnlimit > 0 AND NOT rolsuper
)
SELECT scope, count(*) AS used, allowed, round(100.0 * count(*) / allowed, 1) AS percent_used,
       CASE WHEN every(state IS NOT NULL) THEN count(*) FILTER (WHERE state = 'idle') END AS idle,
       CASE WHEN every(state IS NOT NULL) THEN count(*) FILTER (WHERE state ^@ 'idle in') END AS idle_in_transaction
FROM ceiling l
JOIN client c ON coalesce(c.database = l.database, c.role = l.role, scope = 'the server')
GROUP BY scope, allowed
ORDER BY percent_used DESC, scope
