-- Tables by size, each with its indexes. This visits every page of the file.
SELECT s.tbl_name AS "table", sum(d.pgsize) AS bytes,
       CASE WHEN sum(d.pgsize) < 10 << 20 THEN (sum(d.pgsize) >> 10) || ' kB'
            ELSE CAST(round(sum(d.pgsize) / 1048576.0) AS integer) || ' MB' END AS size,
       sum(iif(s.type = 'index', d.pgsize, 0)) AS index_bytes
FROM dbstat('main', 1) d
JOIN sqlite_schema s ON s.name = d.name AND s.type IN ('table', 'index')
WHERE s.tbl_name NOT GLOB 'sqlite_*'
GROUP BY s.tbl_name
ORDER BY bytes DESC, s.tbl_name
