-- Reads the session's settings, then pins those that change how names and constants are printed.
SELECT session.*,
       pg_catalog.set_config('search_path', 'pg_catalog, pg_temp', true),
       pg_catalog.set_config('TimeZone', 'UTC', true),
       pg_catalog.set_config('jit', 'off', true),
       pg_catalog.set_config('max_parallel_workers_per_gather', '0', true)
FROM (
    SELECT pg_catalog.current_setting('server_version'),
           pg_catalog.current_setting('TimeZone'),
           pg_catalog.to_char(pg_catalog.now(), 'YYYY-MM-DD'),
           pg_catalog.current_schemas(false)::pg_catalog.text[]
    OFFSET 0
) AS session
