CREATE DATABASE shop;
CREATE TABLE shop.daily_sales (day DATE, amount INT);
