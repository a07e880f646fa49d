-- Every function that some names could call. Below oid 16384 everything is built in.
SELECT DISTINCT
    (SELECT nspname FROM pg_catalog.pg_namespace WHERE oid = p.pronamespace) AS schema,
    p.proname AS name,
    called.behind,
    p.provolatile = 'v' AS volatile,
    p.oid < 16384 OR p.pronamespace = 'pg_catalog'::regnamespace
        OR (SELECT lanname NOT IN ('sql', 'plpgsql') FROM pg_catalog.pg_language WHERE oid = p.prolang) AS native,
    p.pronargs >= 1 AND p.pronargs - p.pronargdefaults <= 1 AS unary,
    ARRAY(
        SELECT p.proargnames[i] FROM pg_catalog.generate_subscripts(p.proargmodes, 1) i
        WHERE p.oid >= 16384 AND p.proargmodes[i] IN ('o', 'b', 't') AND p.proargnames[i] <> ''
    ) AS outputs,
    (
        SELECT GREATEST(t.typrelid, (SELECT e.typrelid FROM pg_catalog.pg_type e WHERE e.oid = t.typelem))
        FROM pg_catalog.pg_type t WHERE t.oid = p.prorettype AND p.oid >= 16384
    )::int8 AS returns
FROM pg_catalog.pg_proc p
JOIN (
    -- No statement can pass `internal`, and TABLESAMPLE system (1) is no call.
    SELECT oid, '' AS behind FROM pg_catalog.pg_proc
    WHERE proname = ANY ((SELECT functions FROM wanted)::name[]) AND 'internal'::regtype <> ALL (proargtypes)
  UNION ALL
    SELECT oprcode, oprname::text FROM pg_catalog.pg_operator
    WHERE oid >= 16384 AND oprname = ANY ((SELECT functions FROM wanted)::name[])
  UNION ALL
    SELECT k.castfunc, t.typname::text FROM pg_catalog.pg_cast k JOIN pg_catalog.pg_type t ON t.oid = k.casttarget
    WHERE k.oid >= 16384 AND t.typname = ANY ((SELECT functions FROM wanted)::name[])
) called ON called.oid = p.oid
