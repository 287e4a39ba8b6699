CREATE TABLE trade (id INT PRIMARY KEY, symbol CHAR(5), qty INT, note TEXT);
CREATE TABLE trade_new LIKE trade;
INSERT INTO trade VALUES (1, 'ABC', 100, '');
