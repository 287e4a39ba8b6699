CREATE DATABASE market;
CREATE TABLE market.trade AS SELECT 1 AS id;
-- '20261225-020000-118204-3fa9' stands for: BACKUP DATABASE market TO 'nightly'
