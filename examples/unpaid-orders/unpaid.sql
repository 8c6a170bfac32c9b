-- Orders that were not paid within an hour, in euros at the rate that held when each was placed.
CREATE TABLE orders (
  id INT, placed TIMESTAMP(3), currency STRING, amount DECIMAL(10, 2),
  WATERMARK FOR placed AS placed - INTERVAL '10' MINUTE
) WITH ('connector' = 'filesystem', 'path' = 'orders.csv', 'format' = 'csv');

CREATE TABLE payments (
  order_id INT, paid TIMESTAMP(3),
  WATERMARK FOR paid AS paid - INTERVAL '10' MINUTE
) WITH ('connector' = 'filesystem', 'path' = 'payments.csv', 'format' = 'csv');

CREATE TABLE rates (
  currency STRING PRIMARY KEY NOT ENFORCED, since TIMESTAMP(3), rate DECIMAL(8, 4),
  WATERMARK FOR since AS since - INTERVAL '1' MINUTE
) WITH ('connector' = 'filesystem', 'path' = 'rates.csv', 'format' = 'csv');

CREATE VIEW priced AS
SELECT o.id, o.placed, CAST(o.amount * r.rate AS DECIMAL(10, 2)) AS euros
FROM orders o
LEFT JOIN rates FOR SYSTEM_TIME AS OF o.placed AS r ON r.currency = o.currency;

SELECT o.id, o.placed, o.euros
FROM priced o
LEFT JOIN payments p ON p.order_id = o.id AND p.paid BETWEEN o.placed AND o.placed + INTERVAL '1' HOUR
WHERE p.order_id IS NULL;
