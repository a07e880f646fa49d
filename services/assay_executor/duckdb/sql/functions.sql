-- By name: the built-in functions that do more than compute a value, and the file's own macros.
SELECT lower(function_name),
       bool_or(internal),
       bool_or(internal AND (function_type IN ('table', 'table_macro') OR stability = 'VOLATILE' OR has_side_effects))
           AS volatile,
       coalesce(list(macro_definition ORDER BY macro_definition) FILTER (NOT internal), []) AS bodies
FROM duckdb_functions()
WHERE function_type <> 'pragma'
GROUP BY 1
HAVING volatile OR len(bodies) > 0
ORDER BY 1
