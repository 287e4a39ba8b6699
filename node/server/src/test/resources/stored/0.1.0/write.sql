-- Run on a single process and on a cluster. A statement ends with a semicolon that no indented
-- line follows. RESTART stops the nodes cleanly and starts them again; at the end they are killed.

CREATE DATABASE shop PARTITIONS 2;
USE shop;

-- Every encoding and kind of index. Site 1 has more rows than one frame or page takes.
CREATE VIEW first_readings AS
  WITH RECURSIVE fifty (i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM fifty WHERE i < 49),
    numbers (n) AS (SELECT a.i * 50 + b.i + 1 FROM fifty a, fifty b)
  SELECT n AS id,
    IF(n <= 2100, 1, n % 8) AS site,
    ELT(n % 5 + 1, 'red', 'Red', 'grün', 'blue', NULL) AS colour,
    n * 7 % 3 * 1000003 + n % 2 AS sparse_code,
    IF(n % 9 = 0, NULL, n * 37 % 100 * 5) AS level,
    CONCAT('shift ', n DIV 400) AS shift,
    IF(n % 50 = 0, NULL, n * 5000000 + n % 3) AS ticks,
    IF(n % 40 = 0, NULL, CONCAT('https://shop.example/item/', n)) AS link,
    n / 4e0 AS weight,
    IF(n % 500 = 0, REPEAT('long ', 300), CONCAT('r', n)) AS remark
  FROM numbers;
CREATE TABLE readings (
  id INT NOT NULL, site INT NOT NULL, colour VARCHAR(10), sparse_code INT, level INT,
  shift VARCHAR(20), ticks BIGINT, link VARCHAR(60), weight DOUBLE, remark TEXT,
  SHARD KEY (site), SORT KEY (id, site),
  UNIQUE KEY by_id (id, site),
  KEY by_ticks (ticks),
  KEY by_link (link) USING HASH,
  KEY by_weight (weight) WHERE id <= 300,
  KEY by_level (level, id) USING HASH WHERE id <= 100);
INSERT INTO readings SELECT * FROM first_readings WHERE id <= 2400 AND id % 10 <> 5;
OPTIMIZE TABLE readings FULL;
-- Unique checks that search in vain earn the sort key a Bloom filter.
CREATE PROCEDURE miss() BEGIN
  DECLARE n INT DEFAULT 0;
  WHILE n < 1100 DO
    START TRANSACTION;
    INSERT INTO readings (id, site) VALUES (5, 1);
    ROLLBACK;
    SET n = n + 1;
  END WHILE; END;
CALL miss();
DROP PROCEDURE miss;
INSERT INTO readings SELECT * FROM first_readings WHERE id <= 2400 AND id % 10 = 5;
ALTER INDEX by_weight WHERE id <= 600;
ALTER INDEX by_level WHERE id <= 1000 DEFERRED;
DELETE FROM readings WHERE id % 100 = 1;

-- Every type, in segments, in a checkpoint and in the log, of both stores.
CREATE TABLE kinds (
  id INT NOT NULL, tiny TINYINT, small SMALLINT UNSIGNED, medium MEDIUMINT(8) ZEROFILL,
  big BIGINT, huge BIGINT UNSIGNED, flag BOOLEAN,
  money DECIMAL(12,2), wide DECIMAL(38,10), widest DECIMAL(65,30),
  single FLOAT, twice DOUBLE, rounded DOUBLE(8,2),
  fixed CHAR(5), words VARCHAR(20), exact VARCHAR(20) COLLATE utf8mb4_bin,
  latin VARCHAR(20) CHARACTER SET latin1, prose MEDIUMTEXT,
  octets BINARY(3), bytes VARBINARY(9), lump BLOB,
  day DATE, clock TIME(3), moment DATETIME(6), instant TIMESTAMP(2) NULL, era YEAR,
  bits BIT(10), size ENUM('s', 'm', 'l'), tags SET('a', 'b', 'c'), doc JSON,
  SHARD KEY (words, money, wide, twice, day), SORT KEY (moment DESC),
  KEY by_all (big, wide, twice, words, exact, bytes, moment, size) USING HASH,
  KEY by_words (words, widest));
INSERT INTO kinds (id) VALUES (1);
INSERT INTO kinds VALUES
  (2, -128, 0, 0, -9223372036854775808, 0, FALSE, -9999999999.99,
    -9999999999999999999999999999.9999999999,
    -99999999999999999999999999999999999.999999999999999999999999999999,
    -1.5, -1e300, -0.25, '', '', '', '', '', x'000000', '', '',
    '1000-01-01', '-838:59:59', '1000-01-01 00:00:00', '1970-01-01 00:00:01', 1901,
    0, 's', '', 'null'),
  (3, 127, 65535, 4711, 9223372036854775807, 18446744073709551615, TRUE, 1234.56,
    1234567890123456789012345678.0123456789,
    12345678901234567890123456789012345.123456789012345678901234567890,
    3.25, 2.5e-10, 12.5, 'abc', 'Straße 東京', 'Éa', 'café', 'a 🌿 leaf', x'00FF10', x'CAFE', x'0001',
    '2024-02-29', '12:34:56.789', '9999-12-31 23:59:59.999999', '2038-01-19 03:14:07.99', 2155,
    b'1010101010', 'l', 'a,c', '{"k": [1, 2.5, "x"], "a": null}');
OPTIMIZE TABLE kinds FLUSH;
CREATE ROWSTORE TABLE row_kinds LIKE kinds;
CREATE TABLE buffered_kinds LIKE kinds;
INSERT INTO row_kinds SELECT * FROM kinds;
INSERT INTO buffered_kinds SELECT * FROM kinds;

-- Constraints, stored expressions and reference tables.
CREATE REFERENCE TABLE countries (code CHAR(2) PRIMARY KEY, name VARCHAR(30) UNIQUE);
CREATE ROWSTORE REFERENCE TABLE rates (currency CHAR(3) PRIMARY KEY, rate DECIMAL(8,4));
CREATE TABLE customers (
  id BIGINT AUTO_INCREMENT PRIMARY KEY, email VARCHAR(40) NOT NULL, country CHAR(2) DEFAULT 'NO',
  secret INT INVISIBLE DEFAULT 7,
  UNIQUE KEY by_email (email) USING HASH, KEY by_start (email(3)) INVISIBLE,
  KEY by_domain ((SUBSTRING_INDEX(email, '@', -1))),
  CONSTRAINT lives_in FOREIGN KEY (country) REFERENCES countries (code))
  AUTO_INCREMENT = 100 COMMENT 'Who buys';
CREATE ROWSTORE TABLE orders (
  id INT PRIMARY KEY, customer BIGINT, items INT NOT NULL, price DECIMAL(8,2) DEFAULT (items * 2.5),
  total DECIMAL(12,2) AS (items * price) STORED,
  label VARCHAR(20) AS (CASE WHEN items BETWEEN 1 AND 2 THEN 'few' ELSE CONCAT(items, ' items') END),
  note VARCHAR(20) SPARSE, changed DATETIME DEFAULT CURRENT_TIMESTAMP ON UPDATE CURRENT_TIMESTAMP,
  UNIQUE KEY by_note (note), KEY by_items (items) USING HASH,
  KEY by_price (price) WHERE note IS NULL AND items IN (1, 3),
  CONSTRAINT some_items CHECK (items > 0 AND NOT note LIKE 'x%'),
  CONSTRAINT bought_by FOREIGN KEY (customer) REFERENCES customers (id) ON DELETE CASCADE);
INSERT INTO countries VALUES ('NO', 'Norway'), ('JP', 'Japan');
INSERT INTO rates VALUES ('NOK', 0.0875), ('JPY', 0.0062);
INSERT INTO customers (id, email, country) VALUES
  (100, 'a@one.example', 'NO'), (101, 'b@two.example', 'JP'), (102, 'c@two.example', 'NO');
OPTIMIZE TABLE customers, countries FLUSH;
INSERT INTO orders (id, customer, items, note, changed) VALUES
  (1, 100, 1, NULL, '2020-01-01'), (2, 101, 3, 'gift', '2020-01-02'), (3, 102, 2, NULL, '2020-01-03');

-- Too large for the checkpoint, so it is saved in segments of its own.
CREATE ROWSTORE TABLE pages (id INT PRIMARY KEY, body MEDIUMTEXT);
INSERT INTO pages SELECT id, REPEAT(CONCAT('page ', id, ' '), 1000) FROM first_readings WHERE id <= 100;
DELETE FROM pages WHERE id % 10 = 0;

-- Rows from before and after changes of their tables' columns.
CREATE TABLE altered (id INT PRIMARY KEY, gone INT, kept VARCHAR(9));
CREATE ROWSTORE TABLE row_altered LIKE altered;
INSERT INTO altered VALUES (1, 10, 'one'), (2, 20, 'two');
INSERT INTO row_altered SELECT * FROM altered;
OPTIMIZE TABLE altered FLUSH;
ALTER TABLE altered DROP COLUMN gone, ADD COLUMN added INT NOT NULL DEFAULT 5 AFTER id;
CREATE TABLE dropped (id INT PRIMARY KEY);
INSERT INTO dropped VALUES (1), (2), (3), (4);

CREATE VIEW sales AS
  SELECT c.country, SUM(o.total) AS total FROM orders o JOIN customers c ON c.id = o.customer
  GROUP BY c.country;
CREATE PROCEDURE count_orders(IN least INT, OUT found INT) COMMENT 'Counts' BEGIN
  DECLARE n INT;
  SELECT COUNT(*) INTO n FROM orders WHERE items >= least;
  SET found = n; END;
CREATE USER clerk IDENTIFIED BY 'clerk';
CREATE USER former IDENTIFIED BY 'former' ACCOUNT LOCK;
GRANT SELECT, INSERT ON shop.orders TO clerk;
GRANT SELECT ON test.* TO clerk;
GRANT EXECUTE ON PROCEDURE shop.count_orders TO clerk;
SET GLOBAL long_query_time = 7;

RESTART;
USE shop;
-- The first write after a start is followed by a checkpoint. What comes later stays in the log.
DELETE FROM pages WHERE id % 10 = 1 AND id < 60;
UPDATE rates SET rate = rate * 2;
DO SLEEP(2);

INSERT INTO readings SELECT * FROM first_readings WHERE id > 2400;
DELETE FROM readings WHERE id % 100 = 2;
UPDATE readings SET level = -1 WHERE id % 100 = 3;
UPDATE row_kinds SET id = id + 10 WHERE id = 3;
INSERT INTO row_kinds SELECT * FROM kinds WHERE id = 3;
DELETE FROM row_kinds WHERE id = 13;
DELETE FROM buffered_kinds WHERE id = 2;
INSERT INTO buffered_kinds SELECT * FROM kinds WHERE id = 2;
DELETE FROM pages WHERE id % 10 = 1;
-- So large that the log names a segment in place of the row.
INSERT INTO pages VALUES (102, REPEAT('page 102 ', 250000));
ALTER TABLE row_altered DROP COLUMN gone, ADD COLUMN added INT NOT NULL DEFAULT 5 AFTER id;
INSERT INTO altered VALUES (3, 6, 'three');
INSERT INTO row_altered VALUES (3, 6, 'three');
OPTIMIZE TABLE altered FLUSH;
DROP TABLE dropped;
DELETE FROM customers WHERE id = 102;
INSERT INTO customers (email) VALUES ('d@one.example');
DO SLEEP(1);
UPDATE rates SET rate = rate / 2;

BACKUP DATABASE shop TO 'nightly' COMMENT 'Kept for later versions';
