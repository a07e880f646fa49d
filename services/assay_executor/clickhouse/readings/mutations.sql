-- The command and the reason for a failure can both hold values, and are left out.
SELECT full_name AS table, mutation_id AS mutation, age_seconds, parts_to_do
FROM (
    SELECT concat(database, '.', table) AS full_name, mutation_id, now() - create_time AS age_seconds, parts_to_do
    FROM system.mutations
    WHERE NOT is_done AND {scope}
)
ORDER BY age_seconds DESC
