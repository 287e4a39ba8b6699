-- on a cluster
CREATE DATABASE market PARTITIONS 2;
CREATE TABLE market.trade (id INT PRIMARY KEY, side CHAR(4), trade_time DATETIME, price INT);
CREATE INDEX by_price ON market.trade (price) WHERE side = 'buy' AND trade_time < '2030-01-30';
INSERT INTO market.trade VALUES (1, 'buy', '2030-01-31', 10), (2, 'sell', '2030-01-31', 11);
-- 'minimal-leaf-0.minimal-nodes:3307' stands for: SELECT CONCAT(host, ':', MIN(port)) FROM information_schema.LEAVES GROUP BY host
-- 'minimal-leaf-1.minimal-nodes:3307' stands for: SELECT CONCAT(host, ':', MAX(port)) FROM information_schema.LEAVES GROUP BY host
