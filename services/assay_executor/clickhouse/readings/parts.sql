-- A partition's name is a value of its key, so only the count of the fullest one is given.
SELECT full_name AS table, max(in_partition) AS most_parts, count() AS partitions
FROM (
    SELECT concat(database, '.', table) AS full_name, count() AS in_partition
    FROM system.parts
    WHERE active AND {scope}
    GROUP BY database, table, partition
)
GROUP BY full_name
ORDER BY most_parts DESC
