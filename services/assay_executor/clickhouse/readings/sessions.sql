SELECT query_id AS session, user AS role, round(elapsed, 1) AS statement_seconds, read_rows,
    formatReadableSize(memory_usage) AS memory, normalizeQuery(query) AS statement
FROM system.processes
WHERE query_id NOT LIKE 'assay-%'
ORDER BY elapsed DESC
