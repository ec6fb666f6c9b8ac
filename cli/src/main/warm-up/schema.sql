-- What the launcher warms up on: see WarmUp.
CREATE TABLE shop (id int NOT NULL, city nvarchar(20)) WITH (DISTRIBUTION = HASH(id));
CREATE TABLE sale (id bigint, shop int, day date, amount decimal(9,2)) WITH (DISTRIBUTION = ROUND_ROBIN);
GO
CREATE VIEW takings AS
SELECT p.city, SUM(s.amount * 2) AS total, AVG(s.amount) AS mean, COUNT(*) AS sales
FROM sale AS s LEFT JOIN shop AS p ON s.shop = p.id
WHERE s.day BETWEEN '2021-01-01' AND CAST('2022-01-01' AS date)
  AND (p.city LIKE 'O%' OR s.id IN (1, 2))
  AND EXISTS (SELECT 1 FROM shop WHERE shop.id = s.shop)
GROUP BY p.city;
GO
UPDATE STATISTICS sale WITH ROWCOUNT = 5000000;
CREATE STATISTICS days ON sale (day) WITH DISTINCT_COUNT = 365;
