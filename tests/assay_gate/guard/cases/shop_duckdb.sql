CREATE TABLE account (
    id int, owner text, password STRUCT(word text), shout text GENERATED ALWAYS AS (upper(password['word'])), tags text[]
);
INSERT INTO account (id, owner, password, tags) VALUES (1, 'Ada', {'word': 'MARKER-struct'}, ['a', 'b']);
CREATE TABLE event AS SELECT 1 AS id, DATE '2024-01-31' AS day, {'who': {'name': 'Ada'}} AS body, '{"a": 1}'::json AS doc;
CREATE SCHEMA vault;
CREATE TABLE vault.crate AS SELECT 'MARKER-vault' AS label;
CREATE SCHEMA branch;
CREATE TABLE branch.crate AS SELECT 'MARKER-branch' AS token;
CREATE VIEW branch.crates AS SELECT * FROM crate;
CREATE VIEW by_text AS SELECT * FROM query('SELECT * FROM st' || 'aff');
CREATE VIEW by_pattern AS SELECT COLUMNS('e.*') FROM staff;
CREATE VIEW by_string AS SELECT * FROM 'payroll';
CREATE MACRO doubled(n) AS n * 2;
CREATE MACRO customers() AS (SELECT count(*) FROM customer);
CREATE MACRO an_email(n) AS (SELECT max(email) FROM staff);
CREATE MACRO wrapped() AS an_email(1);
CREATE MACRO everyone() AS TABLE SELECT * FROM staff;
CREATE MACRO any_table(t) AS TABLE SELECT * FROM query_table(t);
CREATE VIEW by_macro AS SELECT wrapped() AS x;
CREATE SEQUENCE ticket;
