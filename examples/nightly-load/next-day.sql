UPDATE orders SET state = 'sent', updated = '2024-05-02 11:00:00' WHERE id = 1;
DELETE FROM orders WHERE id = 2;
UPDATE stock SET amount = 38, version = 3 WHERE item = 'tea';
