, waits AS (
  SELECT r.processlist_id AS waiter, b.processlist_id AS holder,
         CONCAT('`', l.object_schema, '`.`', l.object_name, '`') AS relation, l.lock_mode AS wanted_lock
  FROM performance_schema.data_lock_waits w
  JOIN performance_schema.threads r ON r.thread_id = w.requesting_thread_id
  JOIN performance_schema.threads b ON b.thread_id = w.blocking_thread_id
  JOIN performance_schema.data_locks l ON l.engine_lock_id = w.requesting_engine_lock_id AND l.engine = w.engine
)
