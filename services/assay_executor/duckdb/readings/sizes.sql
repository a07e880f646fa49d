-- Tables by their number of rows. Tables share blocks, so DuckDB gives none a size in bytes.
SELECT format('{}.{}', schema_name, table_name) AS "table", format('about {:,} rows', estimated_size) AS size,
       estimated_size AS estimated_rows
FROM duckdb_tables()
WHERE NOT internal
ORDER BY estimated_rows DESC, "table"
