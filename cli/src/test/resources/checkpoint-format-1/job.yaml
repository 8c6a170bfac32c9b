side-output: lost.csv
inputs:
  tables: {from: [a.csv, b.csv], time: t, partition: p, budget: 10%, idle: 20s, max-future: 1h}
  lines: {from: c.jsonl, time: t, watermark: "min(percentile:90,bounded:6s)"}
stages:
  all: {union: [tables, lines]}
  sessions: {window: "session:2s", lateness: 5s, key: k, agg: [count, avg:v], out: sessions.jsonl}
  some: {from: tables, filter: k != k3}
  once: {dedup: [k, p], within: 1s}
  ordered: {reorder: true}
  pairs: {left-join: [ordered, lines], key: k, between: [-3s, 3s]}
  sliding: {window: "sliding:10s/5s", key: k, agg: [count, sum:ordered.v, distinct:ordered.p, p90:lines.v]}
  days: {window: "calendar:day", zone: Europe/Paris, key: k, agg: [sum:count, max:p90_lines.v, min:distinct_ordered.p, sum:sum_ordered.v], out: out.csv}
