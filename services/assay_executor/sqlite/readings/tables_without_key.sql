-- Tables with no primary key, and no unique index on NOT NULL columns to stand in for one.
SELECT t.name AS "table", 'SQLite cannot add a primary key in place: copy the rows to a new table that has one.' AS caution
FROM user_table t
WHERE NOT EXISTS (SELECT 1 FROM pragma_table_info(t.name) WHERE pk)
  AND NOT EXISTS (
      SELECT 1
      FROM pragma_index_list(t.name) i
      WHERE i."unique" AND NOT i.partial
        AND NOT EXISTS (SELECT 1 FROM pragma_index_info(i.name)
                        WHERE cid NOT IN (SELECT cid FROM pragma_table_xinfo(t.name) WHERE "notnull")))
ORDER BY t.name
