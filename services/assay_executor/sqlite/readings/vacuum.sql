-- Pages that deletes have freed, and that only VACUUM gives back.
SELECT freelist_count * page_size AS free_bytes, round(100.0 * freelist_count / max(page_count, 1), 1) AS free_percent,
       'VACUUM;' AS fix, 'The fix blocks writers, and needs free disk space of twice the file''s size.' AS caution
FROM pragma_freelist_count, pragma_page_count, pragma_page_size
