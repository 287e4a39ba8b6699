-- The kinds of statement that dumps of MySQL 5 and phpMyAdmin have. DumpsIT sends it as latin1.
/*!40101 SET @OLD_CHARACTER_SET_CLIENT=@@CHARACTER_SET_CLIENT */;
/*!40101 SET NAMES latin1 */;
/*!40103 SET TIME_ZONE='+02:00' */;
/*!40014 SET @OLD_FOREIGN_KEY_CHECKS=@@FOREIGN_KEY_CHECKS, FOREIGN_KEY_CHECKS=0 */;
/*!40101 SET @OLD_SQL_MODE=@@SQL_MODE, SQL_MODE="NO_AUTO_VALUE_ON_ZERO" */;

CREATE DATABASE /*!32312 IF NOT EXISTS*/ `museum` /*!40100 DEFAULT CHARACTER SET latin1 */;
USE `museum`;

DROP TABLE IF EXISTS `exhibit`;
CREATE TABLE `exhibit` (
  `id` int(11) NOT NULL auto_increment,
  `title` varchar(40) NOT NULL default 'sans légende' COMMENT 'légende',
  `room` smallint(4) unsigned zerofill default NULL,
  `price` float(8,2) NOT NULL default '0.00',
  `bought` datetime NOT NULL default '0000-00-00 00:00:00',
  `seen` timestamp NOT NULL default '0000-00-00 00:00:00' on update CURRENT_TIMESTAMP,
  `state` enum('prêté','exposé') default 'exposé',
  `code` char(3) character set ascii collate ascii_bin default NULL,
  `shown` bit(1) default b'1',
  `photo` blob,
  PRIMARY KEY  (`id`),
  KEY `room` (`room`)
) ENGINE=InnoDB AUTO_INCREMENT=90 DEFAULT CHARSET=latin1 ROW_FORMAT=COMPACT COMMENT='Pièces';

LOCK TABLES `exhibit` WRITE;
/*!40000 ALTER TABLE `exhibit` DISABLE KEYS */;
INSERT DELAYED INTO `exhibit` VALUES (0,'',NULL,0,'0000-00-00 00:00:00','0000-00-00 00:00:00',NULL,NULL,'\0',NULL),(1,'Café à l\'aube',7,999.99,'1999-12-31 23:59:59','2020-01-01 02:00:00','prêté','aB',1,'ÿØ\0é\\\''),(2,0x53747261DF65,12345,1.005,'2001-02-03 04:05:06','2021-06-01 00:00:00','exposé','',b'0',_binary 'Ã©');
/*!40000 ALTER TABLE `exhibit` ENABLE KEYS */;
UNLOCK TABLES;

CREATE TABLE IF NOT EXISTS `label` (
  `id` bigint(20) UNSIGNED NOT NULL,
  `exhibit` int(11) NOT NULL,
  `words` text CHARACTER SET utf8 COLLATE utf8_unicode_ci NOT NULL,
  `link` varchar(255) NOT NULL
) ENGINE=InnoDB DEFAULT CHARSET=latin1;

INSERT INTO `label` (`id`, `exhibit`, `words`, `link`) VALUES
(1, 1, 'Première salle', 'a'),
(2, 2, 'Two\r\nlines', 'b');

ALTER TABLE `label`
  ADD PRIMARY KEY (`id`),
  ADD UNIQUE KEY `link` (`link`(191)),
  ADD KEY `exhibit` (`exhibit`) USING BTREE;
ALTER TABLE `label` ADD FULLTEXT KEY `words` (`words`);
ALTER TABLE `label`
  MODIFY `id` bigint(20) UNSIGNED NOT NULL AUTO_INCREMENT, AUTO_INCREMENT=3;
ALTER TABLE `label`
  ADD CONSTRAINT `label_ibfk_1` FOREIGN KEY (`exhibit`) REFERENCES `exhibit` (`id`) ON DELETE CASCADE;

CREATE TABLE `visit` (`day` date NOT NULL, `guests` double(6,1) DEFAULT NULL)
/*!50100 PARTITION BY RANGE (YEAR(`day`))
(PARTITION early VALUES LESS THAN (2000) ENGINE = InnoDB,
 PARTITION late VALUES LESS THAN MAXVALUE ENGINE = InnoDB) */;
INSERT INTO `visit` VALUES ('0000-00-00',1),('2024-02-29',2.25);

CREATE DEFINER=`root`@`localhost` FUNCTION `wing`(room INT) RETURNS varchar(9) CHARSET latin1
    DETERMINISTIC
RETURN IF(room < 100, 'entrée', 'annexe');

/*!50001 CREATE ALGORITHM=UNDEFINED */
/*!50013 DEFINER=`root`@`localhost` SQL SECURITY DEFINER */
/*!50001 VIEW `catalogue` AS select `e`.`title` AS `title`,concat(`l`.`words`,_latin1' à ',`e`.`room`) AS `place`,`wing`(`e`.`room`) AS `wing` from (`exhibit` `e` join `label` `l` on((`l`.`exhibit` = `e`.`id`))) */;

DELIMITER ;;
CREATE DEFINER=`root`@`localhost` PROCEDURE `titled`(IN wanted INT)
    READS SQL DATA
BEGIN
  SELECT title FROM exhibit WHERE id = wanted;
END ;;
DELIMITER ;

/*!40101 SET SQL_MODE=@OLD_SQL_MODE */;
/*!40014 SET FOREIGN_KEY_CHECKS=@OLD_FOREIGN_KEY_CHECKS */;
/*!40101 SET CHARACTER_SET_CLIENT=@OLD_CHARACTER_SET_CLIENT */;
