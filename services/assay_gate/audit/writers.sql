-- The transactions that may yet commit an audit record. An INSERT takes this lock before it draws an id.
SELECT virtualtransaction
FROM pg_locks
WHERE locktype = 'relation'
  AND database = (SELECT oid FROM pg_database WHERE datname = current_database())
  AND relation = 'gate_records'::regclass
  AND mode = 'RowExclusiveLock'
