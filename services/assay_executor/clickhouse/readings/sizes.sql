SELECT full_name AS table, total AS bytes, formatReadableSize(total) AS size, estimated_rows
FROM (
    SELECT concat(database, '.', table) AS full_name, sum(bytes_on_disk) AS total, sum(rows) AS estimated_rows
    FROM system.parts
    WHERE active AND {scope}
    GROUP BY database, table
)
ORDER BY total DESC
