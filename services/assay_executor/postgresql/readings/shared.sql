-- Definitions that several readings use. None may call pg_get_indexdef, pg_get_expr or pg_partition_tree,
-- which queue for a lock on the table.
WITH
-- Relations that cannot be opened just now, or not before a waiting ALTER has had its turn.
locked AS MATERIALIZED (
    SELECT relation AS oid
    FROM pg_locks
    WHERE locktype = 'relation' AND mode = 'AccessExclusiveLock'
      AND database = (SELECT oid FROM pg_database WHERE datname = current_database())
),

-- Tables, indexes and sequences of users. `root` is the partitioned table or index at the top, or else itself.
relation AS NOT MATERIALIZED (
    SELECT c.*, CASE WHEN c.relispartition THEN pg_partition_root(c.oid) ELSE c.oid::regclass END AS root
    FROM pg_class c
    WHERE c.relpersistence <> 't'
      AND c.relnamespace NOT IN (SELECT oid FROM pg_namespace WHERE nspname ~ '^(pg_|information_schema$)')
),

-- Apart from `relation`, since it opens every file.
sized AS (
    SELECT oid, root, relkind, reltuples, reltoastrelid,
           CASE WHEN oid IN (SELECT oid FROM locked) THEN relpages * current_setting('block_size')::bigint
                ELSE pg_relation_size(oid) END AS bytes
    FROM relation
    WHERE relkind IN ('r', 'm', 'p', 'i', 'I')
),

-- What an extension made is for the extension to change.
of_extension AS (
    SELECT objid AS oid FROM pg_depend WHERE classid = 'pg_class'::regclass AND deptype = 'e'
),

user_index AS MATERIALIZED (
    SELECT i.indexrelid AS oid, i.indrelid AS table_oid, c.relkind, a.amname AS method,
           i.indisvalid AS valid, i.indisunique AS is_unique,
           i.indkey[0:i.indnkeyatts - 1] AS keys, i.indkey[0:] AS columns,
           i.indclass[0:] AS classes, i.indcollation[0:] AS collations, i.indoption[0:] AS options,
           -- Parse trees, less the place in the statement where each part stood.
           regexp_replace(coalesce(i.indexprs::text, ''), ' :location -?\d+', '', 'g') AS expressions,
           regexp_replace(coalesce(i.indpred::text, ''), ' :location -?\d+', '', 'g') AS predicate,
           -- How it enforces uniqueness. The second column came with version 15.
           CASE WHEN i.indisunique THEN concat(i.indimmediate, to_jsonb(i) -> 'indnullsnotdistinct') END AS enforces,
           i.indexrelid IN (SELECT conindid FROM pg_constraint) OR i.indisreplident OR i.indisclustered
               OR c.relispartition AS pinned,
           format('DROP INDEX %s%s;', CASE WHEN c.relkind = 'i' THEN 'CONCURRENTLY ' END, c.oid::regclass) AS dropping
    FROM pg_index i
    JOIN relation c ON c.oid = i.indexrelid
    JOIN pg_am a ON a.oid = c.relam
    WHERE i.indrelid NOT IN (SELECT oid FROM of_extension)
),

-- Indexes that can find the rows which refer to a deleted parent.
foreign_key_index AS (
    SELECT k.oid AS constraint_oid, i.oid AS index_oid
    FROM pg_constraint k
    JOIN user_index i ON i.table_oid = k.conrelid
    WHERE k.contype = 'f' AND i.valid AND i.method <> 'brin'
      AND (i.keys[1:cardinality(k.conkey)] @> k.conkey OR i.is_unique AND i.keys <@ k.conkey)
      -- Of partial indexes, only one that merely leaves out the key's NULLs.
      AND (i.predicate = ''
           OR substring(i.predicate, '^\{NULLTEST :arg \{VAR :varno 1 :varattno (\d+) [^{}]*\} :nulltesttype 1 ')::int2
              = ANY (k.conkey))
),

-- Indexes that another makes needless. Of two alike just one is listed, so dropping them all leaves each one's cover.
covered_index AS (
    SELECT DISTINCT ON (a.oid) a.oid, a.table_oid, a.dropping, b.oid AS cover
    FROM user_index a
    JOIN user_index b ON (b.table_oid, b.method, b.expressions, b.predicate)
                       = (a.table_oid, a.method, a.expressions, a.predicate) AND b.oid <> a.oid,
    LATERAL cardinality(a.keys) AS width
    WHERE a.valid AND b.valid AND NOT a.pinned AND a.columns <@ b.columns
      AND (a.keys, a.classes, a.collations, a.options)
        = (b.keys[1:width], b.classes[1:width], b.collations[1:width], b.options[1:width])
      AND (a.keys = b.keys OR a.method = 'btree' AND NOT a.is_unique)
      AND (NOT a.is_unique OR a.enforces = b.enforces)
      AND (cardinality(b.keys), cardinality(b.columns), b.is_unique, b.pinned, a.oid)
        > (cardinality(a.keys), cardinality(a.columns), a.is_unique, a.pinned, b.oid)
    ORDER BY a.oid, cardinality(b.keys) DESC, cardinality(b.columns) DESC, b.is_unique DESC, b.pinned DESC, b.oid
),

-- A standby cannot open an unlogged sequence.
user_sequence AS (
    SELECT c.oid, has_table_privilege(c.oid, 'SELECT') AND has_schema_privilege(c.relnamespace, 'USAGE') AS readable,
           c.oid IN (SELECT oid FROM locked) AS locked
    FROM relation c
    WHERE c.relkind = 'S' AND (c.relpersistence = 'p' OR NOT pg_is_in_recovery())
),

-- Other sessions. A role sees little more than the pid and the role of one that is not its own.
other_session AS (
    SELECT pid, usename AS role, datname AS database, nullif(application_name, '') AS application, state,
           wait_event_type || ': ' || wait_event AS waiting_for, query_start,
           round(extract(epoch FROM clock_timestamp() - xact_start)) AS transaction_seconds,
           nullif(query, '<insufficient privilege>') AS statement,
           coalesce(backend_type = 'client backend', datid IS NOT NULL AND usesysid IS NOT NULL) AS is_client,
           -- Run later, this does nothing if the transaction has ended or the pid has passed to another session.
           'SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE pid = ' || pid || ' AND '
               || coalesce('xact_start = ' || quote_literal(to_json(xact_start) #>> '{}'),
                           'backend_start = ' || quote_literal(to_json(backend_start) #>> '{}')) || ';' AS ending
    FROM pg_stat_activity
    WHERE pid <> pg_backend_pid()
)
