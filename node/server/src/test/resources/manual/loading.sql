CREATE TABLE sales (id INT, day DATE, price DECIMAL(9,2));
CREATE TABLE hits (page VARCHAR(99) PRIMARY KEY, n INT);
INSERT INTO hits VALUES ('/', 1);
-- 'sales.csv' stands for: SELECT 'src/test/resources/manual/sales.csv'
