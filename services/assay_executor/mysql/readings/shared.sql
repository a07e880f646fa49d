WITH activity AS (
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
  SELECT {table} AS relation, CONVERT(index_name USING utf8mb4) COLLATE utf8mb4_bin AS name,
         MAX(non_unique) = 0 AS is_unique, MAX(nullable) = 'YES' AS has_nulls, MIN(index_type) AS method,
         -- Not on an expression, and not set aside by the DBA.
         COUNT(column_name) = COUNT(*) /*!80000 AND MIN(is_visible) = 'YES' */ /*M!100600 AND MAX(ignored) = 'NO' */
           AS plain,
         MIN(IF(seq_in_index = 1, column_name, NULL)) AS first_column,
         -- Sixteen characters for each part, so that all of them fit in what the server sorts by.
         CAST(GROUP_CONCAT(LEFT(SHA2(CONCAT_WS('`', column_name, sub_part, collation), 256), 16)
                           ORDER BY seq_in_index SEPARATOR '') AS CHAR(512) CHARACTER SET ascii) AS parts
  FROM information_schema.statistics
  WHERE {scope}
  GROUP BY relation, name
), neighbours AS (
  -- In this order an index comes just before one that covers it, if any does. Of two alike the unique one comes last,
  -- or else the first by name, so no two are dropped for each other.
  SELECT relation, name, first_column, is_unique,
         IF(NOT is_unique AND LEFT(LEAD(parts) OVER w, LENGTH(parts)) = parts, LEAD(name) OVER w, NULL) AS covered_by,
         NOT LAG(is_unique) OVER w AND LEFT(parts, LENGTH(LAG(parts) OVER w)) = LAG(parts) OVER w AS covers
  FROM indexes
  WHERE plain AND method = 'BTREE'
  WINDOW w AS (PARTITION BY relation ORDER BY parts, is_unique, name DESC)
)
