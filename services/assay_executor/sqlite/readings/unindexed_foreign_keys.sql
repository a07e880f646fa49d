SELECT "table", columns, min(referenced_table) AS referenced_table,
       -- Tables and indexes share one namespace.
       printf('CREATE INDEX "%w" ON "%w" (%s);',
              name || iif(name COLLATE NOCASE IN (SELECT name FROM sqlite_schema), '_' || lower(hex(randomblob(2))), ''),
              "table", quoted) AS fix
FROM (
    SELECT t.name AS "table", k.id, k."table" AS referenced_table, count(*) AS width,
           group_concat(k."from", ', ') AS columns, group_concat(printf('"%w"', k."from"), ', ') AS quoted,
           t.name || '_' || group_concat(k."from", '_') || '_idx' AS name, json_group_array(k."from") AS members
    FROM user_table t, pragma_foreign_key_list(t.name) k
    GROUP BY t.name, k.id
) AS key
WHERE NOT EXISTS (
        -- An index that starts with the key's columns, or a unique one on some of them.
        SELECT 1
        FROM pragma_index_list(key."table") i, pragma_index_info(i.name) c
        WHERE NOT i.partial
        GROUP BY i.name
        HAVING sum(c.seqno < width AND c.name IN (SELECT value FROM json_each(members)))
               IN (width, iif(i."unique", count(*), width)))
  AND NOT coalesce((
        -- An INTEGER PRIMARY KEY is the rowid, and has no index.
        SELECT min(c.name IN (SELECT value FROM json_each(members))) FROM pragma_table_info(key."table") c WHERE c.pk), 0)
GROUP BY "table", columns
ORDER BY "table", columns
