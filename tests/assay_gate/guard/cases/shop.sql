CREATE TABLE crate (id int PRIMARY KEY, label text, qty int);
INSERT INTO crate VALUES (1,'a-b',10),(2,'drop zone',20),(3,'c',30),(4,'d',40);
CREATE TABLE staff (id int PRIMARY KEY, name text, email text, password_hash text, token_count int,
    shout text GENERATED ALWAYS AS (upper(email)) STORED, loud text GENERATED ALWAYS AS (upper(name)) STORED);
INSERT INTO staff (id, name, email, password_hash, token_count) VALUES (1,'Ann','MARKER1','MARKER2',3),(2,'Bo','MARKER3','MARKER4',4);
CREATE TABLE customer (id int PRIMARY KEY, name text, email text, staff_id int);
INSERT INTO customer VALUES (1,'Cy','cy@example.com',1);
CREATE TABLE payroll (id int, note text);
INSERT INTO payroll VALUES (1,'MARKER5');
CREATE VIEW roster AS SELECT id, name FROM staff;
CREATE VIEW contacts AS SELECT id, email AS address FROM staff;
CREATE VIEW all_contacts AS SELECT * FROM contacts;
CREATE VIEW matched AS SELECT s.id FROM staff s JOIN customer USING (email);
CREATE VIEW notes AS SELECT note FROM payroll;
