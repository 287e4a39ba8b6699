CREATE TABLE customers (id INT PRIMARY KEY, name VARCHAR(40));
CREATE TABLE orders (id INT PRIMARY KEY, customer INT, day DATE, total INT);
CREATE TABLE complaints (customer INT);
CREATE TABLE staff (id INT PRIMARY KEY, name VARCHAR(40), boss INT);
INSERT INTO customers VALUES (1, 'Ada');
INSERT INTO orders VALUES (1, 1, '2030-01-31', 12);
INSERT INTO staff VALUES (1, 'Ada', NULL), (2, 'Bo', 1);
