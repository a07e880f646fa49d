-- What can keep a reading from being whole. `message` is NULL where nothing does.
SELECT 'other_roles' AS gap,
       'This role cannot see what other roles'' sessions are doing. Grant it pg_monitor.' AS message
WHERE NOT pg_has_role('pg_read_all_stats', 'USAGE')
UNION ALL
SELECT 'replicas', 'This role cannot see the state of replication. Grant it pg_monitor.'
WHERE NOT pg_has_role('pg_read_all_stats', 'USAGE')
  AND (pg_is_in_recovery() OR EXISTS (SELECT FROM pg_stat_replication))
UNION ALL
SELECT 'track_activities', 'The server does not record what sessions are doing: track_activities is off.'
WHERE NOT current_setting('track_activities')::bool
UNION ALL
SELECT 'track_counts', 'The server does not count scans or dead rows: track_counts is off.'
WHERE NOT current_setting('track_counts')::bool
UNION ALL
SELECT 'standby', 'This server is a standby, and does not have the primary''s counts of scans and dead rows.'
WHERE pg_is_in_recovery()
UNION ALL
SELECT 'pg_stat_statements', CASE
    WHEN tracked IS NULL THEN 'pg_stat_statements is not in shared_preload_libraries.'
    WHEN tracked = 'none' THEN 'pg_stat_statements.track is none.'
    WHEN e.oid IS NULL THEN 'This database lacks the extension. Run: CREATE EXTENSION pg_stat_statements;'
    WHEN e.extversion ~ '^1\.[0-7]$' THEN 'The extension is too old. Run: ALTER EXTENSION pg_stat_statements UPDATE;'
    WHEN NOT has_schema_privilege(e.extnamespace, 'USAGE') THEN 'This role may not use the schema of pg_stat_statements.'
END
FROM (SELECT max(setting) AS tracked FROM pg_settings WHERE name = 'pg_stat_statements.track') AS setting
LEFT JOIN pg_extension e ON e.extname = 'pg_stat_statements'
UNION ALL
SELECT 'table_locks', 'The sizes of locked tables are those of their last vacuum.'
WHERE EXISTS (SELECT FROM locked JOIN relation USING (oid))
UNION ALL
SELECT 'sequence_rights', 'Sequences that this role may not read are left out. Grant it SELECT on them.'
WHERE EXISTS (SELECT FROM user_sequence WHERE NOT readable)
UNION ALL
SELECT 'sequence_locks', 'Sequences that another session has locked are left out.'
WHERE EXISTS (SELECT FROM user_sequence WHERE locked)
