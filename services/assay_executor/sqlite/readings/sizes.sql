-- Tables by size, each with its indexes. This visits every page of the file.
SELECT "table", sum(bytes) AS bytes,
       CASE WHEN sum(bytes) < 10 << 20 THEN (sum(bytes) >> 10) || ' kB'
            ELSE CAST(round(sum(bytes) / 1048576.0) AS integer) || ' MB' END AS size,
       sum(iif(name = "table", 0, bytes)) AS index_bytes
FROM (
    -- Grouped, not joined: neither side has an index, so a join is quadratic in the number of tables.
    SELECT name, max("table") AS "table", sum(bytes) AS bytes
    FROM (SELECT name, NULL AS "table", pgsize AS bytes FROM dbstat('main', 1)
          UNION ALL
          SELECT name, tbl_name, 0 FROM sqlite_schema WHERE rootpage > 0)
    GROUP BY name
)
WHERE "table" NOT GLOB 'sqlite_*'
GROUP BY "table"
ORDER BY bytes DESC, "table"
