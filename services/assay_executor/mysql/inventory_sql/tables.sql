SELECT table_schema, table_name, table_type, engine, table_comment, table_rows
FROM information_schema.tables
WHERE {scope} AND table_type NOT IN ('SEQUENCE', 'TEMPORARY')
