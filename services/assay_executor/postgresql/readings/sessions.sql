-- Clients of the whole server: those at work first, then those idle in a transaction, then the idle.
SELECT pid AS session, role, database, application, state, waiting_for, transaction_seconds,
       CASE WHEN state = 'active' THEN round(extract(epoch FROM clock_timestamp() - query_start)) END
           AS statement_seconds,
       statement
FROM other_session
WHERE is_client
ORDER BY state = 'active' DESC NULLS LAST, transaction_seconds DESC NULLS LAST, pid
