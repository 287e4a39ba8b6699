-- What a warm-up repeats, until the kernels have been called often enough to be compiled.
SELECT sensor, COUNT(*) AS c FROM reading GROUP BY sensor ORDER BY c, sensor LIMIT 3;
SELECT sensor, SUM(site) FROM reading WHERE level BETWEEN 100.5 AND 400
  GROUP BY sensor ORDER BY 2 DESC LIMIT 3;
SELECT COUNT(*) FROM reading WHERE level >= 250;
SELECT * FROM reading WHERE n = 7007;
SELECT maker, COUNT(*), SUM(level) FROM reading JOIN device ON name = sensor
  WHERE n > 1000 AND device.site < 20 GROUP BY maker ORDER BY maker;
SELECT state, batch, SUM(level), MAX(site) FROM reading WHERE site IN (1, 2, 3, 5, 8, 13, 21, 34)
  GROUP BY state, batch;
SELECT SUM(level), MIN(level) FROM reading WHERE taken > '2020-01-01 12:00:00' AND state <> 1;
