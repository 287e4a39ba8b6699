-- What a warm-up runs last, and once: more of the grammar, and small transactions.
OPTIMIZE TABLE device FLUSH;
CREATE ROWSTORE TABLE setting (name VARCHAR(20) PRIMARY KEY, amount INT);
BEGIN;
INSERT INTO setting VALUES ('low', 1), ('high', 2);
INSERT INTO device (name, site, built) VALUES ('new', 3, '2020-02-02');
UPDATE setting SET amount = amount + 1 WHERE name = 'low';
DELETE FROM device WHERE site = 5;
COMMIT;
SELECT * FROM device WHERE site = 7 AND note LIKE '%1%' OR built IS NULL ORDER BY gain DESC LIMIT 2;
SELECT DISTINCT d.maker, CASE WHEN s.amount > 1 THEN 'on' ELSE 'off' END
  FROM device d LEFT JOIN setting s ON s.amount = d.site;
SELECT maker, AVG(gain), COUNT(DISTINCT site) FROM device WHERE site IN (SELECT amount FROM setting)
  GROUP BY maker HAVING COUNT(*) > 1;
