CREATE TABLE accounts (id INT PRIMARY KEY, balance INT);
CREATE TABLE jobs (id INT PRIMARY KEY, state VARCHAR(9));
INSERT INTO accounts VALUES (1, 100), (2, 0);
INSERT INTO jobs VALUES (1, 'new');
