# The job of sales.yaml with a longer delay, and with the largest order too.
input: kafka://localhost:9092/orders
schema-registry: http://localhost:8081
time: placed
delay: 30s
window: tumbling:1m
key: shop
agg: [count, sum:cents, max:cents]
out: jdbc:postgresql://localhost:5432/shop?user=tidemark
into: sales
checkpoint: sales-state
