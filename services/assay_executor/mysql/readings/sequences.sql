, counters AS (
  SELECT DISTINCT {table} AS relation, column_name,
         ~0 >> (CASE data_type WHEN 'tinyint' THEN 56 WHEN 'smallint' THEN 48 WHEN 'mediumint' THEN 40 WHEN 'int' THEN 32
                ELSE 0 END + (column_type NOT LIKE '%unsigned%')) AS ends_at
  FROM information_schema.columns
  WHERE {scope} AND extra LIKE '%auto_increment%'
)
SELECT CONCAT('AUTO_INCREMENT of ', r.name) AS sequence, c.column_name AS `column`,
       ROUND((r.auto_increment - 1) / c.ends_at * 100, 1) AS percent_used, c.ends_at
FROM counters c
JOIN relations r ON r.name = c.relation
WHERE r.auto_increment > 0
ORDER BY percent_used DESC, r.name
