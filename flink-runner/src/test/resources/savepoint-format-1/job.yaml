out: out.csv
summary: summary.json
inputs:
  a: {from: a.csv, time: t, time-format: epoch-ms, budget: 1%}
  b: {from: b.csv, time: t, time-format: epoch-ms, delay: 100ms}
stages:
  once: {from: a, dedup: k, within: 20ms}
  sorted: {reorder: true}
  pairs: {left-join: [sorted, b], key: k, between: [0, 30ms]}
  bursts: {window: 'session:50ms', key: k, agg: [count, 'sum:b.v']}
  totals: {window: 'sliding:1h/30m', agg: ['sum:count', 'max:sum_b.v', 'distinct:k']}
