-- What the launcher warms up on: see WarmUp.
INSERT INTO shop VALUES (1, N'Oslo'), (2, N'Lima');
INSERT INTO sale VALUES (1, 1, '2021-06-30', 12.50), (2, 2, '2021-07-01', NULL);
CREATE STATISTICS shop ON sale (shop);
UPDATE STATISTICS sale WITH ROWCOUNT = 1000000;
SELECT TOP 5 city, CASE WHEN total > 0 THEN total END, RANK() OVER (ORDER BY sales)
FROM takings ORDER BY total DESC;
SELECT * FROM takings;
SELECT city FROM takings UNION SELECT city FROM shop;
SELECT * FROM sale WHERE amount > (SELECT MIN(amount) FROM sale);
SELECT city, day, SUM(amount) AS total FROM sale JOIN shop ON sale.shop = shop.id
WHERE city = N'Oslo' AND day >= DATEADD(month, -1, '2021-07-01') GROUP BY city, day;
