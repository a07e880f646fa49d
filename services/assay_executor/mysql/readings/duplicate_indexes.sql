SELECT name AS `index`, relation AS `table`, covered_by,
       CONCAT('DROP INDEX `', REPLACE(name, '`', '``'), '` ON ', relation, ';') AS fix,
       'A statement that names this index in a hint will fail without it.' AS caution
FROM neighbours
WHERE covered_by IS NOT NULL
ORDER BY relation, name
