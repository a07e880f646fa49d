-- The ways in which one relation shows another's data, and who may read each, as JSON arrays.
WITH relation AS MATERIALIZED (
    SELECT c.oid, c.relnamespace, c.relispartition, ARRAY[n.nspname, c.relname] AS name
    FROM pg_class c
    JOIN pg_namespace n ON n.oid = c.relnamespace
    WHERE c.relkind IN ('r', 'p', 'v', 'm', 'f') AND n.nspname !~ '^(pg_|information_schema$)'
),
dependency AS MATERIALIZED (
    SELECT r.ev_class AS view, r.whole_row, d.refclassid, d.refobjid, d.refobjsubid
    -- pg_depend does not record a whole-row reference, such as to_jsonb(staff), but the parse tree shows one.
    FROM (SELECT oid, ev_class, strpos(ev_action::text, ':varattno 0 ') > 0 AS whole_row
          FROM pg_rewrite WHERE ev_type = '1' AND ev_class IN (SELECT oid FROM relation) OFFSET 0) AS r
    JOIN pg_depend d ON d.classid = 'pg_rewrite'::regclass AND d.objid = r.oid AND d.refobjid <> r.ev_class
),
source AS (
    SELECT view, refobjid AS oid, bool_or(whole_row) AS whole_row, array_agg(refobjsubid) AS numbers
    FROM dependency
    WHERE refclassid = 'pg_class'::regclass
    GROUP BY view, refobjid
)
SELECT 'readable', coalesce(json_agg(name), '[]')::text
FROM relation
WHERE has_table_privilege(oid, 'SELECT') AND has_schema_privilege(relnamespace, 'USAGE')
UNION ALL
SELECT 'public', coalesce(json_agg(name), '[]')::text
FROM relation
WHERE has_any_column_privilege('public', oid, 'SELECT')
UNION ALL
SELECT 'inherits', coalesce(json_agg(ARRAY[child.name, parent.name]), '[]')::text
FROM pg_inherits
JOIN relation child ON child.oid = inhrelid
JOIN relation parent ON parent.oid = inhparent
UNION ALL
-- A stored expression names a column as `:varattno N`.
SELECT 'generated', coalesce(json_agg(json_build_array(t.name, made.attname, used.attname)), '[]')::text
FROM pg_attrdef d
JOIN relation t ON t.oid = d.adrelid
JOIN pg_attribute made ON (made.attrelid, made.attnum) = (d.adrelid, d.adnum) AND made.attgenerated <> ''
JOIN pg_attribute used ON used.attrelid = d.adrelid AND strpos(d.adbin::text, ':varattno ' || used.attnum || ' ') > 0
UNION ALL
SELECT 'reads', coalesce(json_agg(json_build_array(v.name, t.name, ARRAY(
           SELECT attname FROM pg_attribute
           WHERE attrelid = s.oid AND attnum > 0 AND NOT attisdropped AND (s.whole_row OR attnum = ANY (s.numbers))
       ))), '[]')::text
FROM source s
JOIN relation v ON v.oid = s.view
JOIN relation t ON t.oid = s.oid
UNION ALL
-- The catalog does not say what a function's body reads. One that is IMMUTABLE promises to read no table.
SELECT 'opaque', coalesce(json_agg(name), '[]')::text
FROM relation
WHERE oid IN (
    SELECT d.view
    FROM dependency d
    JOIN pg_proc p ON d.refclassid = 'pg_proc'::regclass AND p.oid = d.refobjid
    WHERE p.provolatile <> 'i'
      AND NOT EXISTS (SELECT FROM pg_depend WHERE classid = 'pg_proc'::regclass AND objid = p.oid AND deptype = 'e')
    UNION ALL
    -- Nor does it record a view's use of the catalogs that hold samples of every column.
    SELECT ev_class FROM pg_rewrite
    WHERE ev_class IN (SELECT oid FROM relation)
      AND ev_action::text ~ format(':relid (%s|%s|%s) ', 'pg_statistic'::regclass::oid,
                                   'pg_statistic_ext_data'::regclass::oid, 'pg_stats'::regclass::oid))
