CREATE TABLE sale AS SELECT 1 AS customer, 5 AS amount;
