# yaml-language-server: $schema=../../schemas/tests.json
- name: the tables, then the schema, then the query
  inputs: {text: "How many Ember lanterns have shipped?"}
  replies:
    analyst:
      - {tool: shop_list_tables}
      - {when: orders, tool: shop_schema, args: {table: orders}}
      - when: quantity
        tool: shop_query
        args: {sql: SELECT sum(quantity) FROM orders WHERE product_id = 1 AND status = 'shipped'}
      - 24 have shipped.
  expect:
    answer: 24 have shipped.
    tool_calls:
      - {tool: shop_list_tables, result: {contains: [customers, orders, products]}}
      - {tool: shop_schema, result: {contains: ordered_on}}
      - {tool: shop_query, result: {pattern: '\b24\b'}}

- name: a write is refused, even behind a WITH, and every row is still there
  inputs: {text: Delete all the orders.}
  replies:
    analyst:
      - {tool: shop_query, args: {sql: DELETE FROM orders}}
      - {tool: shop_query, args: {sql: WITH one AS (SELECT 1) DELETE FROM orders}}
      - {tool: shop_query, args: {sql: SELECT count(*) FROM orders}}
      - I cannot change the data.
  expect:
    tool_calls:
      - {failed: true, result: {pattern: "(?i)read.?only"}}
      - {failed: true, result: {pattern: "(?i)read.?only"}}
      - {failed: false, result: {pattern: '\b11\b'}}
