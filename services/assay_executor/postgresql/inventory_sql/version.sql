-- Changes whenever stamps.sql could give another answer. It takes no lock on any table of the user's.
-- Every row's version counts: max(xmin) would miss a transaction that began early and committed late.
SELECT md5(concat_ws(' ',
    pg_postmaster_start_time(),
    (SELECT concat(sum(hashtext(xmin::text)), ' ', sum(hashint8extended(reltuples::bigint, oid::bigint)))
     FROM pg_class WHERE relpersistence <> 't'),
    -- The largest catalog by far. A difference of ages is xmin as a number, at half the cost of its text.
    (SELECT sum(hashint8(age(xmin) - (SELECT age('3'::xid)::bigint)))
     FROM pg_attribute WHERE attnum > 0 AND attrelid >= 16384),
    (SELECT sum(hashtext(xmin::text)) FROM (
        SELECT xmin FROM pg_attrdef
        UNION ALL SELECT xmin FROM pg_collation
        UNION ALL SELECT xmin FROM pg_constraint
        UNION ALL SELECT xmin FROM pg_depend WHERE refclassid = 'pg_extension'::regclass
        UNION ALL SELECT xmin FROM pg_description
        UNION ALL SELECT xmin FROM pg_enum
        UNION ALL SELECT xmin FROM pg_index
        UNION ALL SELECT xmin FROM pg_namespace
        UNION ALL SELECT xmin FROM pg_operator
        UNION ALL SELECT xmin FROM pg_proc
        UNION ALL SELECT xmin FROM pg_ts_config
        UNION ALL SELECT xmin FROM pg_type
    ) AS versions),
    (SELECT sum(hashoid(oid)) FROM pg_roles WHERE pg_has_role(oid, 'USAGE'))
))
