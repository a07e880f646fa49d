SELECT table_oid, column_name, data_type, is_nullable, CASE WHEN NOT is_generated THEN column_default END, comment
FROM duckdb_columns()
WHERE NOT internal
ORDER BY table_oid, column_index
