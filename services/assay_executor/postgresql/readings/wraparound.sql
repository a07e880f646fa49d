-- The oldest tables of this database, and each other database. Writes stop as an age nears 2^31.
WITH object AS (
    (SELECT 'table ' || c.oid::regclass AS name, greatest(age(c.relfrozenxid), age(t.relfrozenxid)) AS age,
            greatest(mxid_age(c.relminmxid), mxid_age(t.relminmxid)) AS multixact_age,
            CASE WHEN c.relpersistence <> 't' THEN format('VACUUM (FREEZE) %s;', c.oid::regclass) END AS fix,
            CASE WHEN c.relpersistence = 't' THEN 'It is temporary: only ending its session removes it.' END AS caution
     FROM pg_class c
     LEFT JOIN pg_class t ON t.oid = c.reltoastrelid
     WHERE c.relkind IN ('r', 'm') AND c.relfrozenxid <> '0'
     ORDER BY greatest(age(c.relfrozenxid), age(t.relfrozenxid), mxid_age(c.relminmxid), mxid_age(t.relminmxid)) DESC, 1
     LIMIT 20)
    UNION ALL
    SELECT format('database %I', datname), age(datfrozenxid), mxid_age(datminmxid), NULL,
           'A checkup of that database names the tables to vacuum.'
    FROM pg_database
    WHERE datname <> current_database()
)
SELECT name AS object, round(100.0 * greatest(age, multixact_age) / 2147483648, 1) AS percent_used,
       age AS transaction_age, multixact_age, fix, caution
FROM object
ORDER BY greatest(age, multixact_age) DESC, name
