CREATE TABLE customer (
  id INT UNSIGNED NOT NULL AUTO_INCREMENT PRIMARY KEY,
  email VARCHAR(120) NOT NULL COMMENT 'where ''receipts'' go',
  name VARCHAR(80) COLLATE utf8mb4_bin DEFAULT 'none',
  tier ENUM('free', 'paid') NOT NULL DEFAULT 'free',
  changed TIMESTAMP(3) NOT NULL DEFAULT CURRENT_TIMESTAMP(3) ON UPDATE CURRENT_TIMESTAMP(3),
  UNIQUE KEY one_email (email),
  KEY by_tier (tier, name)
) ENGINE=InnoDB COMMENT='people who buy';

CREATE TABLE purchase (
  customer INT UNSIGNED NOT NULL,
  serial_number SMALLINT NOT NULL,
  made DATETIME NOT NULL,
  total DECIMAL(12,2) NOT NULL DEFAULT 0,
  PRIMARY KEY (customer, serial_number),
  CONSTRAINT bought_by FOREIGN KEY (customer) REFERENCES customer (id) ON DELETE CASCADE,
  CONSTRAINT no_refunds CHECK (total >= 0)
);

CREATE TABLE parcel (
  id BIGINT PRIMARY KEY,
  customer INT UNSIGNED,
  purchase SMALLINT,
  grams INT,
  kilograms DOUBLE AS (grams / 1000) STORED,
  CONSTRAINT holds FOREIGN KEY (customer, purchase) REFERENCES purchase (customer, serial_number)
    ON DELETE SET NULL ON UPDATE CASCADE
);

CREATE TABLE every_type (
  a TINYINT, b BOOLEAN DEFAULT TRUE, c SMALLINT UNSIGNED, d MEDIUMINT, e MEDIUMINT UNSIGNED,
  f INT DEFAULT -1, g BIGINT, h BIGINT UNSIGNED, i DECIMAL(30,10), j FLOAT, k DOUBLE DEFAULT 0.5,
  l CHAR(3), m VARCHAR(300), n BINARY(4), o VARBINARY(9), p TINYTEXT, q TEXT, r MEDIUMTEXT,
  s LONGTEXT, t TINYBLOB, u BLOB, v LONGBLOB, w DATE DEFAULT '2024-02-29', x TIME(2), y DATETIME(6),
  z TIMESTAMP NULL, aa YEAR, ab BIT(1), ac BIT(12) DEFAULT b'101', ad SET('x', 'yy'), ae JSON
);

CREATE VIEW spending AS SELECT customer, SUM(total) AS total FROM purchase GROUP BY customer;

CREATE PROCEDURE spent(IN who INT UNSIGNED, OUT amount DECIMAL(12,2), INOUT note VARCHAR(20))
  COMMENT 'in all' SELECT SUM(total), CONCAT(note, '!') INTO amount, note FROM purchase WHERE customer = who;

INSERT INTO customer (email, tier) VALUES ('a@example.com', 'free'), ('b@example.com', 'paid');

INSERT INTO purchase VALUES
  (1, 1, '2024-05-01 10:01:00', 10.50), (1, 2, '2024-05-01 10:03:30', 2), (2, 1, '2024-05-01 10:07:00', 7.25),
  (2, 2, '2024-05-02 00:00:00', 100);

INSERT INTO every_type VALUES
  (-128, FALSE, 65535, -8388608, 16777215, 7, -9007199254740991, 18446744073709551615, -1.5, 0.25, 1e100,
   'abc', 'naïve 😀', 'ab', x'00ff', 'p', 'q', 'r', 's', 't', 'u', 'v', '2000-01-02', '-100:00:00.25',
   '2024-02-29 23:59:59.999999', '2024-05-01 10:00:00', 2024, 1, 2049, 'x,yy', '{"a": [1, null]}');

INSERT INTO every_type () VALUES ();
