CREATE TABLE account (id INT PRIMARY KEY, balance DECIMAL(12,2));
INSERT INTO account VALUES (1, 100), (2, 0);
CREATE DATABASE demo;
CREATE TABLE demo.trade AS SELECT 'ABC' AS stock_symbol;
