-- A role that this one may become counts as its own: SET ROLE needs no password.
WITH mine AS MATERIALIZED (
    SELECT * FROM pg_roles
    WHERE CASE WHEN (SELECT rolsuper FROM pg_roles WHERE rolname = session_user) THEN rolname = session_user
               ELSE pg_has_role(session_user, oid, 'MEMBER') END
),
user_schema AS (SELECT * FROM pg_namespace WHERE nspname !~ '^(pg_|information_schema$)'),
user_table AS MATERIALIZED (
    SELECT oid, relowner, relrowsecurity FROM pg_class
    WHERE relkind IN ('r', 'p', 'v', 'm', 'f') AND relnamespace IN (SELECT oid FROM user_schema)
),
excess (rank, what, name) AS (
    SELECT 1, 'can become a superuser', quote_ident(rolname) FROM mine WHERE rolsuper
    UNION ALL
    SELECT 2, 'has attributes that reading does not need', attribute
    FROM mine, LATERAL (VALUES ('CREATEROLE', rolcreaterole), ('CREATEDB', rolcreatedb), ('REPLICATION', rolreplication),
                               ('BYPASSRLS', rolbypassrls)) AS attributes (attribute, held)
    WHERE held
    UNION ALL
    -- Of the built-in roles, and those of hosted services, all but the ones that pg_monitor brings.
    SELECT 3, 'is a member of roles that reading does not need', quote_ident(rolname)
    FROM mine
    WHERE rolname ~ '^(pg_|rds_superuser$|cloudsqlsuperuser$|alloydbsuperuser$|azure_pg_admin$|neon_superuser$)'
      AND rolname !~ '^pg_(monitor|read_all_settings|read_all_stats|stat_scan_tables|database_owner|use_reserved_connections)$'
    UNION ALL
    SELECT 4, 'owns, and so can alter or drop', name
    FROM (SELECT format('database %I', datname), datdba FROM pg_database WHERE datname = current_database()
          UNION ALL SELECT format('schema %I', nspname), nspowner FROM user_schema
          UNION ALL SELECT oid::regclass::text, relowner FROM user_table) AS owned (name, owner)
    WHERE owner IN (SELECT oid FROM mine)
    UNION ALL
    SELECT 5, 'can write to', t.oid::regclass::text
    FROM user_table t, mine
    WHERE has_table_privilege(mine.oid, t.oid, 'DELETE, TRUNCATE, TRIGGER')
       OR has_any_column_privilege(mine.oid, t.oid, 'INSERT, UPDATE')
    UNION ALL
    SELECT 6, 'can create objects in', format('schema %I', nspname)
    FROM user_schema s, mine WHERE has_schema_privilege(mine.oid, s.oid, 'CREATE')
    UNION ALL
    SELECT 6, 'can create objects in', format('database %I', current_database())
    FROM mine WHERE has_database_privilege(mine.oid, current_database(), 'CREATE')
    UNION ALL
    SELECT 7, 'can call functions that run with their owner''s rights', p.oid::regproc::text
    FROM pg_proc p, mine
    WHERE p.prosecdef AND p.prorettype NOT IN ('trigger'::regtype, 'event_trigger'::regtype)
      AND p.pronamespace IN (SELECT oid FROM user_schema) AND has_schema_privilege(mine.oid, p.pronamespace, 'USAGE')
      AND has_function_privilege(mine.oid, p.oid, 'EXECUTE')
),
remark AS (
    SELECT * FROM excess
    UNION ALL
    SELECT 8, 'sees only the rows that row-level security allows, so answers may be partial, in', oid::regclass::text
    FROM user_table WHERE CASE WHEN relrowsecurity THEN row_security_active(oid) END
),
finding (rank, kind, text) AS (
    SELECT 0, 'warning', 'is a superuser, so nothing in the database itself holds it back.'
    FROM mine WHERE rolsuper AND rolname = session_user
    UNION ALL
    SELECT rank, 'warning',
           format('%s: %s%s.', what, array_to_string(names[1:5], ', '),
                  CASE WHEN cardinality(names) > 5 THEN format(' and %s more', cardinality(names) - 5) END)
    FROM (SELECT rank, what, array_agg(DISTINCT name) AS names FROM remark GROUP BY rank, what) AS grouped
    WHERE NOT EXISTS (SELECT FROM mine WHERE rolsuper AND rolname = session_user)
    UNION ALL
    SELECT 0, 'ok', 'can only read.' WHERE NOT EXISTS (SELECT FROM excess)
    UNION ALL
    SELECT 9, 'warning', 'lacks pg_monitor, so readings cannot show what other roles'' sessions are doing.'
    WHERE NOT pg_has_role('pg_read_all_stats', 'USAGE')
)
SELECT kind, format('The role %I %s', session_user, text) FROM finding ORDER BY rank
