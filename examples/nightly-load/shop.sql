CREATE TABLE customers (id INTEGER PRIMARY KEY, city TEXT, updated TEXT);
CREATE TABLE orders (id INTEGER PRIMARY KEY, customer INTEGER, state TEXT, updated TEXT);
CREATE TABLE stock (item TEXT PRIMARY KEY, amount INTEGER, version INTEGER);
INSERT INTO customers VALUES (1, 'Lyon', '2024-05-01 08:00:00'), (2, 'Porto', '2024-05-01 08:30:00');
INSERT INTO orders VALUES (1, 1, 'placed', '2024-05-01 09:00:00'), (2, 2, 'placed', '2024-05-01 09:20:00'), (3, 1, 'placed', '2024-05-01 09:58:00');
INSERT INTO stock VALUES ('tea', 40, 1), ('cups', 12, 2);
