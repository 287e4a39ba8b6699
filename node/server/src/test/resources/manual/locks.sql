CREATE TABLE customers AS SELECT 1 AS id;
CREATE TABLE orders (customer INT, placed DATETIME);
