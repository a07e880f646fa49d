SELECT name AS `table`, bytes, bytes AS size, data_length AS table_size, index_length AS index_size,
       table_rows AS estimated_rows
FROM relations
ORDER BY bytes DESC, name
