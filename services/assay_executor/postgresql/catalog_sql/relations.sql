-- Relations by name or by oid. `linked` says whether links.sql has more to tell.
SELECT
    c.oid::int8 AS oid,
    n.nspname AS schema,
    c.relname AS name,
    pg_catalog.pg_table_is_visible(c.oid) AS visible,
    ARRAY(
        SELECT attname FROM pg_catalog.pg_attribute WHERE attrelid = c.oid AND attnum > 0 AND NOT attisdropped
        ORDER BY attnum
    ) AS columns,
    c.oid >= 16384 AND (
        c.relkind IN ('v', 'm', 'i') OR c.relhassubclass
        OR EXISTS (SELECT FROM pg_catalog.pg_inherits WHERE inhrelid = c.oid)
        OR EXISTS (SELECT FROM pg_catalog.pg_attribute WHERE attrelid = c.oid AND attgenerated <> '')
    ) AS linked
FROM pg_catalog.pg_class c JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace
WHERE c.oid = ANY ((SELECT oids FROM wanted)::oid[])
    OR c.relname = ANY ((SELECT names FROM wanted)::name[]) AND (
        n.nspname = ANY ((SELECT schemas FROM wanted)::name[]) OR c.relname = ANY ((SELECT analyzed FROM wanted)::name[])
        OR pg_catalog.pg_table_is_visible(c.oid))
