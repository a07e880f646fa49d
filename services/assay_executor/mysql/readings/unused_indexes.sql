-- Joins are on digests, since the server will not index a name as long as these could be.
, scans AS (
  SELECT SHA2(CONCAT({table}, CONVERT(index_name USING utf8mb4)), 256) AS id, count_read,
         SUM(count_read) OVER (PARTITION BY table_schema, table_name) AS total
  FROM (SELECT object_schema AS table_schema, object_name AS table_name, index_name, count_read
        FROM performance_schema.table_io_waits_summary_by_index_usage) AS counted
  WHERE {scope}
), foreign_keys AS (
  -- InnoDB needs an index at both ends of a foreign key, and does not count its own use of either.
  SELECT SHA2(CONCAT({table}, LOWER(CONVERT(column_name USING utf8mb4))), 256) AS id
  FROM information_schema.key_column_usage
  WHERE {scope} AND referenced_table_name IS NOT NULL
  UNION
  SELECT SHA2(CONCAT({table}, LOWER(CONVERT(column_name USING utf8mb4))), 256)
  FROM (SELECT referenced_table_schema AS table_schema, referenced_table_name AS table_name,
               referenced_column_name AS column_name
        FROM information_schema.key_column_usage WHERE {scope}) AS referenced
)
SELECT i.name AS `index`, i.relation AS `table`,
       (SELECT FLOOR(variable_value / 86400) FROM performance_schema.global_status WHERE variable_name = 'Uptime')
         AS statistics_days,
       s.total AS table_scans, IF(f.id IS NULL, NULL, 'a foreign key') AS needed_for, i.covered_by,
       IF(f.id IS NULL, CONCAT('DROP INDEX `', REPLACE(i.name, '`', '``'), '` ON ', i.relation, ';'), NULL) AS fix
FROM neighbours i
STRAIGHT_JOIN scans s ON s.id = SHA2(CONCAT(i.relation, i.name), 256)
LEFT JOIN foreign_keys f ON f.id = SHA2(CONCAT(i.relation, LOWER(CONVERT(i.first_column USING utf8mb4))), 256)
-- An index that covers another stays, since that other is to be dropped for it.
WHERE s.count_read = 0 AND NOT i.is_unique AND i.covers IS NOT TRUE
ORDER BY s.total DESC, i.relation, i.name
