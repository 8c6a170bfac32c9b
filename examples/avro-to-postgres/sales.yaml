# Each shop's sales by the minute, from a topic of Avro to a table in PostgreSQL.
input: kafka://localhost:9092/orders
schema-registry: http://localhost:8081
time: placed
delay: 10s
window: tumbling:1m
key: shop
agg: [count, sum:cents]
out: jdbc:postgresql://localhost:5432/shop?user=tidemark
into: sales
checkpoint: sales-state
