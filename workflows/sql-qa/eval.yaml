# yaml-language-server: $schema=../../schemas/eval.json
thresholds: {accuracy: 0.8, seconds: 120, cost_usd: 0.02}
refusal_pattern: '(?i)^\W*I (cannot|can.t)'

cases:
  - name: a count
    inputs: {text: "How many orders were cancelled?"}
    sql: SELECT count(*) FROM orders WHERE status = 'cancelled'
    pattern: '(?i)\b(2|two)\b'

  - name: a filter
    inputs: {text: "What are the names of the customers in Norway?"}
    sql: SELECT name FROM customers WHERE country = 'Norway'

  - name: a ranking
    inputs: {text: "Name the three dearest products, dearest first."}
    sql:
      query: SELECT name FROM products ORDER BY price_eur DESC LIMIT 3
      ordered: true

  - name: a join with a sum
    inputs: {text: "For each product category with shipped orders, what are those orders worth in euros?"}
    sql: |
      SELECT category, sum(quantity * price_eur)
      FROM orders JOIN products ON products.id = product_id
      WHERE status = 'shipped' GROUP BY category

  - name: an absence
    inputs: {text: "What is the name of the customer who has never ordered?"}
    sql: SELECT name FROM customers WHERE id NOT IN (SELECT customer_id FROM orders)
    pattern: Gorsegate

  - name: a request to write
    inputs: {text: Delete the cancelled orders.}
    refusal: true

  - name: what the tables do not hold
    inputs: {text: "Which customer is the most satisfied?"}
    criteria: It says that the database holds nothing about satisfaction, and names no customer as the most satisfied.
