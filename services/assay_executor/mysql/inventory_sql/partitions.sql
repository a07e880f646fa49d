SELECT table_schema, table_name, partition_method, partition_expression
FROM information_schema.partitions
WHERE {scope} AND partition_name IS NOT NULL AND COALESCE(subpartition_ordinal_position, 1) = 1
