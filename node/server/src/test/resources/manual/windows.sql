CREATE TABLE sale (customer INT, shop VARCHAR(9), item VARCHAR(9), day DATE, amount INT);
INSERT INTO sale VALUES (1, 'Oslo', 'bolt', '2030-01-30', 5), (2, 'Lima', 'nut', '2030-01-31', 7);
