-- The statements of the grant script. No name goes into a comment, where a line break would end the comment.
WITH granted AS (
    -- Grants of an earlier run must go, or a column hidden since would stay readable.
    SELECT DISTINCT c.relnamespace::regnamespace AS name
    FROM pg_shdepend d
    JOIN pg_class c ON d.classid = 'pg_class'::regclass AND c.oid = d.objid
    WHERE d.refobjid = to_regrole('assay_reader') AND d.deptype = 'a'
      AND d.dbid = (SELECT oid FROM pg_database WHERE datname = current_database())
)
VALUES
('opening', concat_ws(E'\n',
    '-- Run as a superuser, in this database. Then set a password, as with \password assay_reader in psql.',
    'BEGIN;',
    CASE WHEN to_regrole('assay_reader') IS NULL THEN 'CREATE ROLE assay_reader LOGIN;' END,
    'ALTER ROLE assay_reader SET default_transaction_read_only = on;',
    'GRANT pg_monitor TO assay_reader;',
    format('GRANT CONNECT ON DATABASE %I TO assay_reader;', current_database()),
    (SELECT format('GRANT USAGE ON SCHEMA %s TO assay_reader;', extnamespace::regnamespace)
     FROM pg_extension WHERE extname = 'pg_stat_statements'),
    (SELECT string_agg(format('REVOKE ALL ON ALL TABLES IN SCHEMA %s FROM assay_reader;', name), E'\n') FROM granted))),
-- SELECT on a sequence shows how far it has come, and cannot advance it.
('grant_schema', E'GRANT USAGE ON SCHEMA {schema} TO assay_reader;\nGRANT SELECT ON ALL SEQUENCES IN SCHEMA {schema} TO assay_reader;'),
('grant_table', 'GRANT SELECT ON {table} TO assay_reader;'),
('grant_columns', 'GRANT SELECT ({columns}) ON {table} TO assay_reader;'),
('closing', 'COMMIT;')
