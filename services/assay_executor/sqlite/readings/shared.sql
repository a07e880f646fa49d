-- Definitions that several readings use.
WITH
-- Ordinary tables: not views, virtual tables, or the shadow tables that hold a virtual table's data.
user_table AS (
    SELECT name FROM pragma_table_list WHERE schema = 'main' AND type = 'table' AND name NOT GLOB 'sqlite_*'
),

-- `keys` lists each column with its order and collation. An expression cannot be compared, so it matches only itself.
user_index AS (
    SELECT t.name AS table_name, i.name, i."unique" AS is_unique, i.origin <> 'c' AS pinned,
           (SELECT group_concat(iif(cid = -2, hex(i.name), cid) || ' ' || "desc" || ' ' || upper(coll) || ',', '')
            FROM pragma_index_xinfo(i.name) WHERE key) AS keys
    FROM user_table t, pragma_index_list(t.name) i
    WHERE NOT i.partial
)
