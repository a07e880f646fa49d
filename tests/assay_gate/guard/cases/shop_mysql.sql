CREATE TABLE badge (api_key int PRIMARY KEY, owner text);
INSERT INTO badge VALUES (7, 'Ann');
CREATE TABLE `user` (id int PRIMARY KEY, `order` int, day date, 2fa_secret text, doc json, bio text, FULLTEXT (bio), KEY by_day (day));
INSERT INTO `user` VALUES (1, 1, '2024-01-02', 'MARKER6', '{"a": [1]}', 'tall');
CREATE TABLE Twin (id int, password text);
CREATE TABLE twin (id int, label text);
INSERT INTO Twin VALUES (1, 'MARKER7');
CREATE TABLE parts (id int) PARTITION BY HASH (id) PARTITIONS 2;
CREATE VIEW yearly AS SELECT extract(year FROM u.day) AS y, group_concat(s.name ORDER BY s.id SEPARATOR '; ') AS names,
    cast(u.id AS char) AS c, u.day + INTERVAL 1 DAY AS next, trim(LEADING 'a' FROM s.name) AS t, if(s.id > 1, 'it''s', 'b') AS i
    FROM `user` u LEFT JOIN staff s ON s.id = u.id WHERE s.name NOT LIKE 'x%' GROUP BY u.id, s.id;
CREATE VIEW nested AS WITH c AS (SELECT id, (SELECT max(note) FROM payroll) AS n FROM crate) SELECT c.n FROM c;
CREATE VIEW quoting AS SELECT 'it''s \\' AS a, p.note, '''' AS b FROM crate, payroll p;
CREATE VIEW accounts AS SELECT user FROM mysql.user;
