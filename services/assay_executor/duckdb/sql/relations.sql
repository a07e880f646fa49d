-- Every table and view of the file, with each column's name, type and generating expression.
WITH relation AS (
    SELECT table_oid, schema_oid, schema_name, table_name, NULL AS view FROM duckdb_tables() WHERE NOT internal
    UNION ALL
    SELECT view_oid, schema_oid, schema_name, view_name, sql FROM duckdb_views() WHERE NOT internal
)
SELECT r.schema_name, r.table_name, coalesce(r.view, ''), s.parent_schema IS NOT NULL,
       coalesce(list([c.column_name, c.data_type, coalesce(c.generation_expression, '')] ORDER BY c.column_index)
                    FILTER (c.column_name IS NOT NULL), [])
FROM relation r
JOIN duckdb_schemas() s ON s.oid = r.schema_oid
LEFT JOIN duckdb_columns() c ON c.table_oid = r.table_oid
GROUP BY ALL
ORDER BY 1, 2
