# For each day, the busiest hour of connections at each airport: a short flight scheduled up to
# half an hour after a long one of the same carrier. Paths are relative to this file.
inputs:
  flights:
    from: flights-week.csv
    time: scheduled
    partition: airport
    partitions: [EWR, JFK, LGA]
    delay: 3h

stages:
  long:
    from: flights
    filter: miles >= 1000
  short:
    from: flights
    filter: miles < 1000
  connections:
    join: [long, short]
    key: [airport, carrier]
    between: [0, 30m]
  hours:
    window: tumbling:1h
    key: airport
    agg: [count, distinct:carrier, p50:short.miles]
  days:
    window: calendar:day
    zone: America/New_York
    key: airport
    agg: [sum:count, max:count, max:distinct_carrier]
