SELECT name AS `index`, relation AS `table`, covered_by, CONCAT('DROP INDEX ', quoted, ' ON ', relation, ';') AS fix,
       'A statement that names this index in a hint will fail without it.' AS caution
FROM covered
ORDER BY relation, name
