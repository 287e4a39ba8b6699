SELECT * FROM airlines ORDER BY carrier;
SELECT * FROM airports ORDER BY faa;
SELECT * FROM planes ORDER BY tailnum;
SELECT * FROM weather ORDER BY origin, time_hour;
SELECT COUNT(*), COUNT(wind_gust), MIN(temp), MAX(temp), MIN(time_hour), MAX(time_hour) FROM weather;
SELECT origin, COUNT(*) FROM weather WHERE temp > 50 GROUP BY origin ORDER BY origin;
SELECT origin, month, ROUND(AVG(temp), 2), SUM(precip), MAX(wind_gust), SUM(wind_speed)
FROM weather GROUP BY origin, month ORDER BY origin, month;
SELECT wind_dir, COUNT(*) AS hours FROM weather WHERE wind_dir IS NOT NULL
GROUP BY wind_dir HAVING COUNT(*) > 500 ORDER BY hours DESC, wind_dir;
SELECT CAST(time_hour AS DATE) AS date_utc, SUM(precip) AS rain FROM weather
GROUP BY date_utc ORDER BY rain DESC, date_utc LIMIT 10;
SELECT CASE WHEN visib < 1 THEN 'fog' WHEN visib < 10 THEN 'haze' ELSE 'clear' END AS sky, COUNT(*)
FROM weather WHERE time_hour BETWEEN '2013-06-01' AND '2013-09-01' GROUP BY sky ORDER BY sky;
SELECT FLOOR(temp / 10) * 10 AS band, COUNT(*), COUNT(DISTINCT month) FROM weather
WHERE temp IS NOT NULL GROUP BY 1 ORDER BY 1;
SELECT COUNT(*) FROM weather WHERE humid > (SELECT AVG(humid) FROM weather) AND origin IN ('JFK', 'LGA');
SELECT manufacturer, COUNT(*) AS fleet, SUM(seats), MIN(year), COUNT(DISTINCT model) FROM planes
GROUP BY manufacturer ORDER BY fleet DESC, manufacturer LIMIT 8;
SELECT DISTINCT engines, engine FROM planes WHERE year < 1990 OR year IS NULL ORDER BY engines, engine;
SELECT tzone, COUNT(*), MAX(alt), AVG(lat) FROM airports WHERE tzone LIKE 'America/%'
GROUP BY tzone ORDER BY tzone;
SELECT faa, name FROM airports WHERE faa IN (SELECT origin FROM weather) ORDER BY faa;
