-- Only MySQL has indexes on expressions, and only MySQL runs what is in this comment.
SELECT table_schema, table_name, index_name, non_unique, index_type, COALESCE(column_name /*!80013 , expression */), sub_part
FROM information_schema.statistics
WHERE {scope}
ORDER BY index_name, seq_in_index
