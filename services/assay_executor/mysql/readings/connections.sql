SELECT scope, used, allowed, ROUND(100 * used / allowed, 1) AS percent_used, idle, idle_in_transaction
FROM (
  SELECT 'the server' AS scope, COUNT(*) AS used, @@max_connections AS allowed,
         SUM(state = 'idle') AS idle, SUM(state = 'idle in transaction') AS idle_in_transaction
  FROM activity
  UNION ALL
  SELECT CONCAT('user ', role), COUNT(*), @@global.max_user_connections,
         SUM(state = 'idle'), SUM(state = 'idle in transaction')
  FROM activity
  WHERE @@global.max_user_connections > 0
  GROUP BY role
) AS scopes
ORDER BY percent_used DESC
