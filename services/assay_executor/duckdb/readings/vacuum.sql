-- Blocks that deletes have freed. DuckDB reuses them, but its VACUUM does not give them back.
SELECT free_blocks * block_size AS free_bytes, round(100.0 * free_blocks / greatest(total_blocks, 1), 1) AS free_percent,
       'To shrink the file, copy it to a new one with COPY FROM DATABASE.' AS caution
FROM pragma_database_size()
WHERE database_name = current_database()
