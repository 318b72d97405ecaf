-- A fictional shop that sells lanterns to other businesses.

CREATE TABLE products (
  id INTEGER PRIMARY KEY,
  name TEXT NOT NULL,
  category TEXT NOT NULL CHECK (category IN ('lantern', 'headlamp', 'accessory')),
  price_eur INTEGER NOT NULL
);

CREATE TABLE customers (
  id INTEGER PRIMARY KEY,
  name TEXT NOT NULL,
  country TEXT NOT NULL
);

CREATE TABLE orders (
  id INTEGER PRIMARY KEY,
  customer_id INTEGER NOT NULL REFERENCES customers,
  product_id INTEGER NOT NULL REFERENCES products,
  quantity INTEGER NOT NULL,
  ordered_on DATE NOT NULL,
  status TEXT NOT NULL CHECK (status IN ('open', 'shipped', 'cancelled'))
);

INSERT INTO products VALUES
  (1, 'Ember', 'lantern', 64),
  (2, 'Ember Grand', 'lantern', 119),
  (3, 'Glowworm', 'headlamp', 37),
  (4, 'Nightjar', 'headlamp', 58),
  (5, 'Sunleaf panel', 'accessory', 46),
  (6, 'Storm hook', 'accessory', 9);

INSERT INTO customers VALUES
  (1, 'Fellmoss Outfitters', 'Norway'),
  (2, 'Camp Heronwick', 'Ireland'),
  (3, 'Tarnside Huts', 'Norway'),
  (4, 'Puffinreach Kayaks', 'Iceland'),
  (5, 'Gorsegate Caving Club', 'Ireland');

INSERT INTO orders VALUES
  (1, 1, 1, 12, '2026-09-03', 'shipped'),
  (2, 2, 3, 30, '2026-09-11', 'shipped'),
  (3, 3, 2, 4, '2026-09-24', 'shipped'),
  (4, 1, 5, 6, '2026-10-02', 'cancelled'),
  (5, 4, 4, 9, '2026-10-09', 'shipped'),
  (6, 2, 1, 7, '2026-10-15', 'shipped'),
  (7, 3, 1, 5, '2026-10-28', 'shipped'),
  (8, 1, 2, 3, '2026-11-05', 'shipped'),
  (9, 4, 5, 2, '2026-11-12', 'cancelled'),
  (10, 1, 3, 15, '2026-11-19', 'open'),
  (11, 2, 4, 8, '2026-11-26', 'open');
