SELECT name AS `table`, bytes, bytes AS size,
       CONCAT('ALTER TABLE ', name, ' ADD COLUMN row_id bigint NOT NULL AUTO_INCREMENT PRIMARY KEY;') AS fix,
       'This rebuilds the table. Prefer columns that it already has, if they identify a row.' AS caution
FROM relations
WHERE name NOT IN (SELECT relation FROM indexes WHERE is_unique AND NOT has_nulls)
ORDER BY bytes DESC, name
