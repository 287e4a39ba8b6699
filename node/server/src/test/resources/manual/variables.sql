CREATE TABLE sale (day DATE, amount INT);
INSERT INTO sale VALUES ('2030-01-31', 7), ('2030-01-30', 5);
