-- on a cluster
CREATE TABLE customers (id INT PRIMARY KEY, name VARCHAR(40), city VARCHAR(40));
CREATE TABLE orders (id INT PRIMARY KEY, customer INT, day DATE);
CREATE TABLE items (ord INT, amount INT);
CREATE TABLE jobs (id INT PRIMARY KEY, state VARCHAR(9));
INSERT INTO customers VALUES (1, 'Ada', 'Oslo');
INSERT INTO orders WITH RECURSIVE n (id) AS (SELECT 1 UNION ALL SELECT id + 1 FROM n WHERE id < 100)
  SELECT id, 1, '2030-01-31' FROM n;
INSERT INTO items VALUES (7, 12);
INSERT INTO jobs VALUES (1, 'new');
