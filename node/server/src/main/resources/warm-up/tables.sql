-- What a warm-up runs first: a driver's greeting, and the tables. LOAD DATA gets SampleRows.
SELECT @@max_allowed_packet AS packet, @@session.transaction_isolation, DATABASE();
SET NAMES utf8mb4;
SET autocommit = 1, character_set_results = NULL;
CREATE DATABASE rehearsal PARTITIONS 2;
USE rehearsal;
CREATE TABLE reading (
  n BIGINT NOT NULL, sensor VARCHAR(8), site SMALLINT, state TINYINT, level DECIMAL(12, 2),
  batch INT, taken DATETIME(3), PRIMARY KEY (n));
LOAD DATA LOCAL INFILE 'sample' INTO TABLE reading FIELDS TERMINATED BY ',';
OPTIMIZE TABLE reading FLUSH;
CREATE TABLE device (
  name VARCHAR(8) NOT NULL, site INT, maker VARCHAR(20), note TEXT, gain DOUBLE, built DATE,
  KEY (site));
INSERT INTO device
  SELECT sensor, site, CONCAT('maker ', state), CONCAT('serial number ', n), level / 7, taken
  FROM reading WHERE n < 500;
