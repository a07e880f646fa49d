-- What some relations share rows with, compute columns from, and are built on.
-- It reads no definition through pg_get_viewdef or the like, which would wait for locks.
SELECT
    c.oid::int8,
    -- The ancestors of itself and of its descendants: a child may have a second parent.
    ARRAY(
        WITH RECURSIVE down (oid) AS (
            SELECT c.oid UNION SELECT inhrelid FROM pg_catalog.pg_inherits JOIN down ON inhparent = down.oid
        ), up (oid) AS (
            SELECT oid FROM down UNION SELECT inhparent FROM pg_catalog.pg_inherits JOIN up ON inhrelid = up.oid
        )
        SELECT ARRAY[n.nspname, k.relname]
        FROM pg_catalog.pg_class k JOIN pg_catalog.pg_namespace n ON n.oid = k.relnamespace
        WHERE k.oid = ANY (ARRAY(SELECT oid FROM up)) AND k.oid <> c.oid
        ORDER BY k.oid
    ),
    -- A stored expression names a column as `:varattno N`.
    ARRAY(
        SELECT ARRAY[made.attname, source.attname]
        FROM pg_catalog.pg_attribute made
        JOIN pg_catalog.pg_attrdef d ON (d.adrelid, d.adnum) = (made.attrelid, made.attnum)
        JOIN pg_catalog.pg_attribute source ON source.attrelid = c.oid
            AND pg_catalog.strpos(d.adbin::text, ':varattno ' || source.attnum || ' ') > 0
        WHERE made.attrelid = c.oid AND made.attgenerated <> ''
    ),
    -- pg_depend omits built-in tables and whole-row references, so those come from the stored query. Statistics
    -- of an index may sample anything in its table.
    (
        SELECT pg_catalog.json_agg(used) FROM (
            SELECT
                base.oid::int8,
                base.oid < 12000 OR pg_catalog.strpos(r.ev_action::text, ':varattno 0 ') > 0 AS whole,
                ARRAY(
                    SELECT a.attname FROM pg_catalog.pg_depend d
                    JOIN pg_catalog.pg_attribute a ON (a.attrelid, a.attnum) = (d.refobjid, d.refobjsubid)
                    WHERE d.classid = 'pg_catalog.pg_rewrite'::regclass AND d.objid = r.oid
                        AND d.refclassid = 'pg_catalog.pg_class'::regclass AND d.refobjid = base.oid
                ) AS columns
            FROM pg_catalog.pg_rewrite r, LATERAL (
                SELECT DISTINCT found[1]::oid FROM pg_catalog.regexp_matches(r.ev_action::text, ':relid (\d+)', 'g') found
            ) base (oid)
            WHERE r.ev_class = c.oid AND r.ev_type = '1' AND base.oid NOT IN (0, c.oid)
          UNION ALL
            SELECT indrelid::int8, true, '{}' FROM pg_catalog.pg_index WHERE indexrelid = c.oid
        ) used
    )
FROM pg_catalog.pg_class c
WHERE c.oid = ANY (%(oids)s::oid[])
