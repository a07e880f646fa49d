WITH activity AS (
  -- innodb_trx refuses a user without PROCESS, to whom processlist would quietly show only its own sessions.
  SELECT p.id AS session, p.user AS role, p.db,
         CASE WHEN p.command <> 'Sleep' THEN 'active' WHEN t.trx_id IS NULL THEN 'idle' ELSE 'idle in transaction' END
           AS state,
         NULLIF(p.state, '') AS waiting_for, t.trx_id,
         -- trx_started is in the system's time zone, whatever the session's is.
         TIMESTAMPDIFF(SECOND, t.trx_started, CONVERT_TZ(NOW(), @@time_zone, 'SYSTEM')) AS transaction_seconds,
         IF(p.command = 'Sleep', NULL, p.time) AS statement_seconds, LEFT(p.info, 2000) AS statement,
         p.id = CONNECTION_ID() AS own
  FROM information_schema.processlist p
  LEFT JOIN information_schema.innodb_trx t ON t.trx_mysql_thread_id = p.id
  WHERE p.command NOT IN ('Daemon', 'Binlog Dump', 'Binlog Dump GTID') AND p.user <> 'system user'
), relations AS (
  -- DISTINCT has it stored, and so indexed, before any join.
  SELECT DISTINCT {table} AS name, table_rows, data_length, index_length, data_length + index_length AS bytes,
         data_free, auto_increment, engine
  FROM information_schema.tables
  WHERE {scope} AND table_type IN ('BASE TABLE', 'SYSTEM VERSIONED')
), indexes AS (
  SELECT {table} AS relation, index_name AS name, CONCAT('`', REPLACE(index_name, '`', '``'), '`') AS quoted,
         MAX(non_unique) = 0 AS is_unique, MAX(nullable) = 'YES' AS has_nulls, MIN(index_type) AS method,
         -- Not on an expression, and not set aside by the DBA.
         COUNT(column_name) = COUNT(*) /*!80000 AND MIN(is_visible) = 'YES' */ /*M!100600 AND MAX(ignored) = 'NO' */
           AS plain,
         MIN(IF(seq_in_index = 1, column_name, NULL)) AS first_column,
         GROUP_CONCAT(HEX(column_name), ' ', COALESCE(sub_part, ''), COALESCE(collation, ''), ','
                      ORDER BY seq_in_index SEPARATOR '') AS parts
  FROM information_schema.statistics
  WHERE {scope}
  GROUP BY relation, index_name
), covered AS (
  -- Of two alike, the unique one is kept, or else the first by name. So no two are dropped for each other.
  SELECT i.relation, i.name, i.quoted, MIN(o.name) AS covered_by
  FROM indexes i
  JOIN indexes o ON o.relation = i.relation AND o.name <> i.name AND o.plain AND o.method = 'BTREE'
    AND LEFT(o.parts, LENGTH(i.parts)) = i.parts AND (o.parts <> i.parts OR o.is_unique OR o.name < i.name)
  WHERE i.plain AND i.method = 'BTREE' AND NOT i.is_unique
  GROUP BY i.relation, i.name, i.quoted
)
