-- The names of settings that may hold a secret, and whether the value itself looks like one. No value leaves the server.
SELECT name, name = 'ssl_passphrase_command' OR setting ~* '(passw\w*|secret\w*|token|key)\s*=|://[^/ ]*:[^/ ]*@'
FROM (
    SELECT name, setting FROM pg_catalog.pg_settings WHERE vartype = 'string' AND setting <> ''
  UNION
    SELECT pg_catalog.split_part(entry, '=', 1), pg_catalog.substr(entry, pg_catalog.strpos(entry, '=') + 1)
    FROM pg_catalog.pg_db_role_setting, pg_catalog.unnest(setconfig) entry
) settings
ORDER BY name
