-- The planner cannot see into `wanted`, so it keeps one plan for all look-ups.
WITH wanted AS MATERIALIZED (
    SELECT * FROM pg_catalog.json_to_record($1::pg_catalog.json)
    AS given (functions name[], names name[], schemas name[], analyzed name[], oids oid[])
)
SELECT pg_catalog.json_build_array(
    (SELECT pg_catalog.json_agg(found) FROM ({functions}) found),
    (SELECT pg_catalog.json_agg(found) FROM ({relations}) found)
)
