-- Tables that share a tablespace all report its free space, so they are left out where that is the server's way.
SELECT name AS `table`, data_free AS free_bytes, ROUND(100 * data_free / (bytes + data_free), 1) AS free_percent,
       CONCAT('OPTIMIZE TABLE ', name, ';') AS fix, 'This rebuilds the table, and needs room for a copy of it.' AS caution
FROM relations
-- InnoDB grows a file by up to four extents of a megabyte at a time, and keeps a few more in hand.
WHERE data_free > 8 << 20 AND (engine <> 'InnoDB' OR @@innodb_file_per_table)
ORDER BY data_free DESC
