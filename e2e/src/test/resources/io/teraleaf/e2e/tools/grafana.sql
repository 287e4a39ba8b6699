SET NAMES utf8mb4 COLLATE utf8mb4_unicode_ci;

SET time_zone = '+02:00';

SELECT DISTINCT TABLE_SCHEMA from information_schema.TABLES where TABLE_TYPE != 'SYSTEM VIEW'
AND TABLE_SCHEMA IN (DATABASE(), 'information_schema') ORDER BY TABLE_SCHEMA;

SELECT table_name FROM information_schema.tables WHERE table_schema = database() ORDER BY table_name;

SELECT column_name, data_type FROM information_schema.columns
WHERE table_schema = database() AND table_name = 'every_type' ORDER BY column_name;

SELECT UNIX_TIMESTAMP(made) DIV 300 * 300 AS "time", customer AS metric, SUM(total), AVG(total), COUNT(*)
FROM purchase WHERE made BETWEEN FROM_UNIXTIME(1714521600) AND FROM_UNIXTIME(1714600000)
GROUP BY 1, 2 ORDER BY 1, 2;

SELECT UNIX_TIMESTAMP(made) DIV 86400 * 86400 AS "time", ROUND(VARIANCE(total), 6), ROUND(STDDEV(total), 6),
  MIN(total), MAX(made)
FROM purchase GROUP BY time ORDER BY UNIX_TIMESTAMP(made) DIV 86400 * 86400 LIMIT 50;

SELECT UNIX_TIMESTAMP(made) as time_sec, total AS value, 'total' AS metric FROM purchase
WHERE made BETWEEN DATE_ADD(FROM_UNIXTIME(0), INTERVAL -86400 SECOND) AND FROM_UNIXTIME(1714600000)
ORDER BY made ASC;

SELECT serial_number DIV 2 * 2 AS "time", COUNT(DISTINCT customer) FROM purchase
WHERE serial_number >= 0 AND serial_number <= 1714600000 GROUP BY 1 ORDER BY 1;

SELECT email AS __text, id AS __value, tier = 'paid' FROM customer WHERE tier IN ('free','paid') ORDER BY 1;

SELECT * FROM every_type ORDER BY a LIMIT 50;
