-- For each readable entity: its oid, a sum over the catalog rows that its description is made from, and its rows.
WITH RECURSIVE relation AS MATERIALIZED (
    SELECT c.oid, c.relkind, c.reltuples, c.relnamespace,
           CASE WHEN c.relispartition THEN pg_partition_root(c.oid)::oid ELSE c.oid END AS root,
           hashtext(c.xmin::text)::bigint + hashname(n.nspname) AS version
    FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
    WHERE c.relkind IN ('r', 'p', 'v', 'm', 'f', 'S') AND n.nspname !~ '^pg_' AND n.nspname <> 'information_schema'
), mention AS MATERIALIZED (
    -- What columns, defaults, index expressions and partition keys name. Built-in objects are not in pg_depend.
    SELECT coalesce(a.adrelid, i.indrelid, d.objid) AS oid, d.refclassid, d.refobjid
    FROM pg_depend d
    LEFT JOIN pg_attrdef a ON d.classid = 'pg_attrdef'::regclass AND a.oid = d.objid
    LEFT JOIN pg_index i ON d.classid = 'pg_class'::regclass AND i.indexrelid = d.objid
    WHERE d.deptype IN ('n', 'e') AND d.refclassid <> 'pg_namespace'::regclass
      AND d.classid IN ('pg_class'::regclass, 'pg_attrdef'::regclass)
), underlying (oid, base) AS (
    SELECT refobjid, refobjid FROM mention WHERE refclassid = 'pg_type'::regclass
    UNION
    SELECT u.oid, (SELECT greatest(t.typbasetype, t.typelem) FROM pg_type t WHERE t.oid = u.base)
    FROM underlying u WHERE u.base <> 0
), own AS MATERIALIZED (
    SELECT oid, sum(version)::bigint AS version FROM (
        SELECT oid, version FROM relation
        UNION ALL SELECT attrelid, sum(hashint8(age(xmin) - (SELECT age('3'::xid)::bigint)))
                  FROM pg_attribute WHERE attnum > 0 AND attrelid >= 16384 GROUP BY attrelid
        UNION ALL SELECT adrelid, hashtext(xmin::text) FROM pg_attrdef
        UNION ALL SELECT objoid, hashtext(xmin::text) FROM pg_description WHERE classoid = 'pg_class'::regclass
        UNION ALL SELECT conrelid, hashtext(xmin::text) FROM pg_constraint
        UNION ALL SELECT i.indrelid, hashtext(i.xmin::text)::bigint + hashname(c.relname)
                  FROM pg_index i JOIN pg_class c ON c.oid = i.indexrelid WHERE c.relkind IN ('i', 'I')
        UNION ALL SELECT oid, hashtext(pg_describe_object(refclassid, refobjid, 0))
                  FROM mention WHERE refclassid <> 'pg_class'::regclass
        UNION ALL SELECT m.oid, r.version
                  FROM mention m JOIN relation r ON r.oid = m.refobjid WHERE m.refclassid = 'pg_class'::regclass
        UNION ALL SELECT m.oid, hashtext(e.xmin::text)
                  FROM mention m JOIN underlying u ON u.oid = m.refobjid JOIN pg_enum e ON e.enumtypid = u.base
    ) AS versions GROUP BY oid
), whole AS (
    -- A partition counts toward its root, and a foreign key's target toward the table that refers to it.
    SELECT member.oid, sum(own.version + member.salt) AS version, sum(member.rows) AS rows
    FROM (
        SELECT oid, oid AS source, 0 AS salt, CASE WHEN relkind <> 'p' THEN nullif(reltuples, -1)::bigint END AS rows
        FROM relation
        UNION ALL
        SELECT root, oid, hashoid(oid), CASE WHEN relkind <> 'p' THEN nullif(reltuples, -1)::bigint END
        FROM relation WHERE root <> oid
        UNION ALL
        SELECT conrelid, confrelid, 1, NULL FROM pg_constraint WHERE contype = 'f'
        UNION ALL
        SELECT r.root, k.confrelid, 1, NULL
        FROM pg_constraint k JOIN relation r ON r.oid = k.conrelid WHERE k.contype = 'f' AND r.root <> r.oid
    ) AS member JOIN own ON own.oid = member.source
    GROUP BY member.oid
)
SELECT r.oid,
       -- A server that was rebuilt or restored can use the same oids and transaction ids for other things.
       (whole.version + (SELECT hashtext(pg_postmaster_start_time()::text)) + CASE
           WHEN has_table_privilege(r.oid, 'SELECT') THEN 0
           -- Which columns can be read then depends on the roles held.
           ELSE (SELECT sum(hashoid(oid)) FROM pg_roles WHERE pg_has_role(oid, 'USAGE'))
       END)::bigint,
       coalesce(whole.rows::bigint, r.reltuples::bigint)
FROM relation r JOIN whole ON whole.oid = r.oid
WHERE r.relkind <> 'S' AND has_schema_privilege(r.relnamespace, 'USAGE') AND has_any_column_privilege(r.oid, 'SELECT')
  AND (r.root = r.oid OR NOT has_any_column_privilege(r.root, 'SELECT'))
