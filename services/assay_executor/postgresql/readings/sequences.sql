-- Each sequence against the first end that it will meet: its own, or that of the narrowest column that it feeds.
-- `reached` comes from sequence_values.sql.
WITH fed AS (
    SELECT d.refobjid AS sequence, f.adrelid AS table_oid, f.adnum AS number
    FROM pg_depend d
    JOIN pg_attrdef f ON f.oid = d.objid
    WHERE d.classid = 'pg_attrdef'::regclass AND d.refclassid = 'pg_class'::regclass
      AND d.refobjid IN (SELECT seqrelid FROM pg_sequence)
    UNION
    SELECT objid, refobjid, refobjsubid::int2  -- identity columns
    FROM pg_depend
    WHERE classid = 'pg_class'::regclass AND deptype = 'i' AND objid IN (SELECT seqrelid FROM pg_sequence)
),
-- An integer that refers to a bigint key overflows just the same.
holder AS (
    SELECT *, true AS direct FROM fed
    UNION ALL
    SELECT fed.sequence, k.conrelid, k.conkey[array_position(k.confkey, fed.number)], false
    FROM fed
    JOIN pg_constraint k ON k.confrelid = fed.table_oid AND fed.number = ANY (k.confkey)
),
narrowest AS (
    SELECT DISTINCT ON (h.sequence) h.sequence, h.table_oid::regclass, a.attname,
           CASE coalesce(nullif(t.typbasetype, 0), t.oid)
               WHEN 'int2'::regtype THEN 32767 WHEN 'int4'::regtype THEN 2147483647 END AS largest
    FROM holder h
    JOIN pg_attribute a ON (a.attrelid, a.attnum) = (h.table_oid, h.number) AND a.attinhcount = 0
    JOIN pg_type t ON t.oid = a.atttypid
    ORDER BY h.sequence, largest, h.direct DESC, h.table_oid
),
-- The signs of a falling sequence are turned round, so that all of them rise.
span AS (
    SELECT s.seqrelid::regclass AS sequence, reached.last_value, n.table_oid, n.attname, n.largest, way, own_end,
           greatest(least(way * s.seqmin, way * s.seqmax), least(way * s.seqstart, 0)) AS origin,
           least(own_end, n.largest) AS first_end
    FROM reached
    JOIN pg_sequence s ON s.seqrelid = reached.oid
    LEFT JOIN narrowest n ON n.sequence = s.seqrelid,
    LATERAL sign(s.seqincrement::numeric) AS way,
    LATERAL (SELECT greatest(way * s.seqmin, way * s.seqmax) AS own_end) AS own
    WHERE NOT s.seqcycle OR n.largest < own_end
)
SELECT sequence::text, table_oid::text || '.' || quote_ident(attname) AS "column",
       round(100 * (way * last_value - origin) / greatest(first_end - origin, 1), 1) AS percent_used,
       way * first_end AS ends_at,
       nullif(concat_ws(' ',
           CASE WHEN largest IS NOT NULL
                THEN format('ALTER TABLE %s ALTER COLUMN %I TYPE bigint;', table_oid, attname) END,
           CASE WHEN own_end < 9223372036854775807
                THEN format('ALTER SEQUENCE %s AS bigint NO %s;', sequence,
                            CASE WHEN way > 0 THEN 'MAXVALUE' ELSE 'MINVALUE' END) END), '') AS fix,
       CASE WHEN largest IS NOT NULL THEN 'Widening the column rewrites the table under an exclusive lock.' END
           AS caution
FROM span
ORDER BY percent_used DESC, 1
