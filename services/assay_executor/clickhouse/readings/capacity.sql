SELECT concat('disk ', name) AS resource, formatReadableSize(total_space - free_space) AS used,
    formatReadableSize(total_space) AS allowed, round(100 * (1 - free_space / total_space), 1) AS percent_used
FROM system.disks
WHERE total_space > 0
ORDER BY percent_used DESC
