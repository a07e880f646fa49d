-- Subqueries, not joins: their plans hold however stale the catalog's own statistics are.
-- A function that takes a lock on the table is called only where nothing else can give the text.
SELECT c.oid,
       (SELECT nspname FROM pg_namespace WHERE oid = c.relnamespace),
       c.relname,
       c.relkind::text,
       CASE WHEN c.relkind = 'p' THEN pg_get_partkeydef(c.oid) END,
       (SELECT (SELECT extname FROM pg_extension WHERE oid = d.refobjid) FROM pg_depend d
        WHERE d.classid = 'pg_class'::regclass AND d.objid = c.oid AND d.deptype = 'e'),
       (SELECT json_object_agg(objsubid, description) FROM pg_description
        WHERE objoid = c.oid AND classoid = 'pg_class'::regclass),
       fields.*
FROM pg_class c, has_table_privilege(c.oid, 'SELECT') AS whole, LATERAL (
    SELECT array_agg(attnum), array_agg(attname::text), array_agg(format_type(atttypid, atttypmod)),
           array_agg(NOT attnotnull),
           json_object_agg(attnum, CASE
               WHEN attidentity <> '' THEN 'generated as identity'
               WHEN attgenerated <> '' THEN 'generated as ' ||
                   (SELECT pg_get_expr(adbin, adrelid) FROM pg_attrdef WHERE adrelid = attrelid AND adnum = attnum)
               ELSE (SELECT pg_get_expr(adbin, 0) FROM pg_attrdef WHERE adrelid = attrelid AND adnum = attnum)
           END) FILTER (WHERE atthasdef OR attidentity <> ''),
           json_object_agg(attnum, (
               -- Through any domains and arrays, down to an enum.
               WITH RECURSIVE underlying (oid) AS (
                   SELECT atttypid
                   UNION ALL
                   SELECT (SELECT greatest(typbasetype, typelem) FROM pg_type t WHERE t.oid = u.oid)
                   FROM underlying u WHERE u.oid <> 0
               )
               SELECT json_agg(enumlabel ORDER BY enumsortorder) FROM pg_enum
               WHERE enumtypid = ANY (ARRAY(SELECT oid FROM underlying))
           )) FILTER (WHERE atttypid >= 16384)
    FROM (
        SELECT * FROM pg_attribute
        WHERE attrelid = c.oid AND attnum > 0 AND NOT attisdropped
          AND (whole OR has_column_privilege(c.oid, attnum, 'SELECT'))
        ORDER BY attnum
    ) AS readable
) AS fields
WHERE c.oid = ANY (:oids::oid[])
