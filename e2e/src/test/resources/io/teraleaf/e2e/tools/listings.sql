SHOW FULL TABLES;

SHOW FULL COLUMNS FROM customer;

DESCRIBE every_type;

SHOW TRIGGERS LIKE 'customer';

SHOW EVENTS;

SHOW FUNCTION STATUS WHERE Db = DATABASE();

SHOW TABLE STATUS LIKE 'absent';

SHOW COLLATION WHERE Charset = 'utf8mb4' AND `Default` = 'Yes';

SHOW CHARACTER SET LIKE 'utf8mb4';

SELECT table_name, table_type, engine, version, table_collation, table_comment
FROM information_schema.tables WHERE table_schema = DATABASE() ORDER BY table_name;

SELECT table_name, column_name, ordinal_position, column_default, is_nullable, data_type,
  character_maximum_length, character_octet_length, numeric_precision, numeric_scale,
  datetime_precision, character_set_name, collation_name, column_type, column_key, extra, column_comment
FROM information_schema.columns WHERE table_schema = DATABASE() ORDER BY table_name, ordinal_position;

SELECT * FROM information_schema.table_constraints
WHERE table_schema = DATABASE() ORDER BY table_name, constraint_name;

SELECT * FROM information_schema.key_column_usage
WHERE table_schema = DATABASE() ORDER BY table_name, constraint_name, ordinal_position;

SELECT * FROM information_schema.referential_constraints
WHERE constraint_schema = DATABASE() ORDER BY constraint_name;

SELECT constraint_name, REPLACE(check_clause, '`', '') AS clause
FROM information_schema.check_constraints WHERE constraint_schema = DATABASE();

SELECT table_name, partition_name FROM information_schema.partitions
WHERE table_schema = DATABASE() ORDER BY table_name;

SELECT * FROM information_schema.parameters WHERE specific_schema = DATABASE() ORDER BY ordinal_position;
