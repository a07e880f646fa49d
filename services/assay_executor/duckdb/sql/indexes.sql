SELECT table_oid, index_name, is_unique, coalesce(TRY_CAST(expressions AS VARCHAR[]), [expressions])
FROM duckdb_indexes()
ORDER BY table_oid, index_name
