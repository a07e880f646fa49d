, scans AS (
  SELECT {table} AS relation, index_name, count_read, SUM(count_read) OVER (PARTITION BY table_schema, table_name) AS total
  FROM (SELECT object_schema AS table_schema, object_name AS table_name, index_name, count_read
        FROM performance_schema.table_io_waits_summary_by_index_usage) AS counted
  WHERE {scope}
), foreign_keys AS (
  -- InnoDB needs an index at both ends of a foreign key, and does not count its own use of either.
  SELECT {table} AS relation, column_name FROM information_schema.key_column_usage
  WHERE {scope} AND referenced_table_name IS NOT NULL
  UNION
  SELECT {table}, column_name
  FROM (SELECT referenced_table_schema AS table_schema, referenced_table_name AS table_name,
               referenced_column_name AS column_name
        FROM information_schema.key_column_usage WHERE {scope}) AS referenced
)
SELECT i.name AS `index`, i.relation AS `table`,
       (SELECT FLOOR(variable_value / 86400) FROM performance_schema.global_status WHERE variable_name = 'Uptime')
         AS statistics_days,
       s.total AS table_scans, IF(f.relation IS NULL, NULL, 'a foreign key') AS needed_for, c.covered_by,
       IF(f.relation IS NULL, CONCAT('DROP INDEX ', i.quoted, ' ON ', i.relation, ';'), NULL) AS fix
FROM indexes i
JOIN scans s ON s.relation = i.relation AND s.index_name = CONVERT(i.name USING utf8mb4) COLLATE utf8mb4_bin
LEFT JOIN foreign_keys f ON f.relation = i.relation AND f.column_name = i.first_column
LEFT JOIN covered c ON c.relation = i.relation AND c.name = i.name
-- An index that covers another stays, since that other is to be dropped for it.
WHERE s.count_read = 0 AND NOT i.is_unique AND i.method = 'BTREE'
  AND (i.relation, i.name) NOT IN (SELECT relation, covered_by FROM covered)
ORDER BY s.total DESC, i.relation, i.name
