# yaml-language-server: $schema=../../schemas/workflow.json
description: Answer a question about a shop's orders by querying its database, which cannot be changed from here.

tools:
  shop:
    type: sql
    database: shop.sql
    description: Brackenlight's products, customers and orders, in SQLite.
    max_rows: 50

nodes:
  question: {type: input}
  analyst:
    type: agent
    tools: [shop]
    max_turns: 8
    instructions: |
      You answer questions from a shop's database. List the tables, and read the schema of those that you need.
      Then run one query whose rows are the answer: select only the columns that were asked for, and let SQL do
      all the arithmetic. If it fails, read the error and mend it.
      State the result in a sentence or two, with no figure that the query did not return.
      If you are asked to change data, or the tables do not hold the answer, start with "I cannot" and say why.
  answer: {type: output}

edges:
  - question -> analyst -> answer
