SELECT session, role, db AS `database`, state, transaction_seconds, statement,
       CONCAT('KILL CONNECTION ', session, ';') AS fix,
       'This ends the session and rolls back its work. Check first that it is still in the same transaction.' AS caution
FROM activity
WHERE NOT own AND transaction_seconds IS NOT NULL
ORDER BY transaction_seconds DESC
