-- Sessions that hold others up and wait for nobody; the queue for metadata locks; then each session that waits.
SELECT h.session, NULL AS blocked_by, COUNT(DISTINCT w.waiter) AS sessions_waiting,
       MAX(a.statement_seconds) AS wait_seconds, MIN(w.relation) AS `table`, NULL AS wanted_lock,
       h.role, h.db AS `database`, h.state, h.transaction_seconds, h.statement,
       CONCAT('KILL CONNECTION ', h.session, ';') AS fix,
       'This ends the session and rolls back its work. Check first that it still holds the lock.' AS caution
FROM waits w
JOIN activity h ON h.session = w.holder
JOIN activity a ON a.session = w.waiter
WHERE w.holder NOT IN (SELECT waiter FROM waits)
GROUP BY h.session, h.role, h.db, h.state, h.transaction_seconds, h.statement
UNION ALL
SELECT NULL, NULL, COUNT(*), MAX(statement_seconds), NULL, MIN(waiting_for), NULL, NULL, NULL, NULL, NULL, NULL, NULL
FROM activity
WHERE waiting_for LIKE 'Waiting for % lock'
HAVING COUNT(*) > 0
UNION ALL
SELECT a.session, w.holder, NULL, a.statement_seconds, w.relation, COALESCE(w.wanted_lock, a.waiting_for),
       a.role, a.db, a.state, a.transaction_seconds, a.statement, NULL, NULL
FROM activity a
LEFT JOIN waits w ON w.waiter = a.session
WHERE w.waiter IS NOT NULL OR a.waiting_for LIKE 'Waiting for % lock'
ORDER BY sessions_waiting DESC, wait_seconds DESC
