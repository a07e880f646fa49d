-- Statements that read a hundred sequences each. pg_sequence_last_value would keep a lock on every one until the
-- transaction ends, which could fill the server's lock table, and says nothing of one that has just been restarted.
SELECT string_agg(format('SELECT %s, last_value FROM %s', oid, oid::regclass), ' UNION ALL ')
FROM (SELECT oid, row_number() OVER () / 100 AS batch FROM user_sequence WHERE readable AND NOT locked) AS numbered
GROUP BY batch
