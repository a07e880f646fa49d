SELECT session, role, db AS `database`, state, waiting_for, transaction_seconds, statement_seconds, statement
FROM activity
WHERE NOT own
ORDER BY state = 'idle', GREATEST(COALESCE(transaction_seconds, 0), COALESCE(statement_seconds, 0)) DESC
