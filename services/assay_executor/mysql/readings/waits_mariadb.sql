, waits AS (
  SELECT r.trx_mysql_thread_id AS waiter, b.trx_mysql_thread_id AS holder, l.lock_table AS relation,
         l.lock_mode AS wanted_lock
  FROM information_schema.innodb_lock_waits w
  JOIN information_schema.innodb_trx r ON r.trx_requested_lock_id = w.requested_lock_id
  JOIN information_schema.innodb_locks l ON l.lock_id = w.requested_lock_id
  -- Every transaction that has written nothing has the id 0, so of those, any that holds locks may be the one.
  JOIN information_schema.innodb_trx b ON b.trx_id = w.blocking_trx_id AND b.trx_lock_structs > 0
    AND b.trx_mysql_thread_id <> r.trx_mysql_thread_id
)
