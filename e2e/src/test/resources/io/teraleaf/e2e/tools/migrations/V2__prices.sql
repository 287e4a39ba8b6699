ALTER TABLE book ADD COLUMN price DECIMAL(8,2) NOT NULL DEFAULT 9.99, RENAME COLUMN name TO title;
CREATE INDEX by_price ON book (price);

DELIMITER //
CREATE PROCEDURE discount(percent INT)
BEGIN
  UPDATE book SET price = price * (100 - percent) / 100;
END //
DELIMITER ;

CALL discount(50);

CREATE OR REPLACE VIEW shelf AS
  SELECT author.name, title, price FROM book JOIN author ON author.id = book.author;
