-- Open transactions of the whole server, oldest first. Whether to commit a prepared one is not for Assay to say.
SELECT pid AS session, role, database, application, state, transaction_seconds, statement, ending AS fix
FROM other_session
WHERE is_client AND transaction_seconds IS NOT NULL
  AND (application LIKE 'assay %' AND transaction_seconds < 60) IS NOT TRUE  -- readings taken beside this one
UNION ALL
SELECT NULL, owner, database, NULL, 'prepared transaction',
       round(extract(epoch FROM clock_timestamp() - prepared)), NULL, NULL
FROM pg_prepared_xacts
ORDER BY transaction_seconds DESC, session NULLS FIRST
