-- Indexes on exactly the expressions of another. DuckDB uses no prefix of an index. A unique one is kept first.
SELECT format('{}.{}', schema_name, index_name) AS "index", format('{}.{}', schema_name, table_name) AS "table",
       first_value(index_name) OVER alike AS covered_by,
       format('DROP INDEX "{}"."{}";', replace(schema_name, '"', '""'), replace(index_name, '"', '""')) AS fix
FROM duckdb_indexes()
WINDOW alike AS (PARTITION BY table_oid, expressions ORDER BY is_unique DESC, index_name)
QUALIFY row_number() OVER alike > 1
ORDER BY "table", "index"
