SELECT table_schema, table_name, column_name, column_type, is_nullable, column_default, extra, column_comment
FROM information_schema.columns
WHERE {scope}
ORDER BY ordinal_position
