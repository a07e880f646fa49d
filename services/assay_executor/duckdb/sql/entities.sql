SELECT table_oid, schema_name, table_name, view, comment, estimated_size
FROM (SELECT *, false AS view FROM duckdb_tables()
      UNION ALL BY NAME
      SELECT view_oid AS table_oid, view_name AS table_name, *, true AS view FROM duckdb_views())
WHERE NOT internal AND schema_oid IN (SELECT oid FROM duckdb_schemas() WHERE parent_schema IS NULL)
ORDER BY schema_name, table_name
