-- Of two alike just one is listed, so dropping them all leaves each one's cover. max() picks the row of the widest.
SELECT name AS "index", table_name AS "table", cover AS covered_by, printf('DROP INDEX "%w";', name) AS fix
FROM (
    SELECT a.name, a.table_name, b.name AS cover, max(printf('%09d %d %d %s', length(b.keys), b.is_unique, b.pinned, b.name))
    FROM user_index a
    JOIN user_index b ON b.table_name = a.table_name AND instr(b.keys, a.keys) = 1
    WHERE NOT a.pinned AND (NOT a.is_unique OR b.is_unique AND a.keys = b.keys)
      AND (length(b.keys), b.is_unique, b.pinned, b.name) > (length(a.keys), a.is_unique, a.pinned, a.name)
    GROUP BY a.name
)
ORDER BY table_name, name
