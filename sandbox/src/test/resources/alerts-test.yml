rule_files: [../../../../monitor/alerts.yml]
tests:
  - interval: 1m
    input_series:
      - {series: 'tidemark_watermark_stalled_seconds{input="a"}', values: 0 70 130 190 0}
      - {series: 'tidemark_watermark_stalled_seconds{input="b"}', values: 0 70 130 190 0}
      - {series: 'tidemark_partition_holds_watermark{input="a",partition="0"}', values: 0x4}
      - {series: 'tidemark_partition_holds_watermark{input="a",partition="1"}', values: 1x4}
      - {series: 'tidemark_late_ratio{input="a"}', values: 0.02x6}
      - {series: 'tidemark_kafka_replication_lag_records{topic="t",partition="2"}', values: 0 5000 5000 0}
      - {series: 'tidemark_kafka_open_transaction_age_seconds{topic="t",partition="0"}', values: 5 65 125 0}
    promql_expr_test:
      - expr: count by (alertname, input, partition) (ALERTS{alertstate="firing"})
        eval_time: 2m
        exp_samples:
          - {labels: '{alertname="TidemarkWatermarkStalled",input="a",partition="1"}', value: 1}
          - {labels: '{alertname="TidemarkWatermarkStalled",input="b"}', value: 1}
          - {labels: '{alertname="TidemarkReplicationLag",partition="2"}', value: 1}
          - {labels: '{alertname="TidemarkHangingTransaction",partition="0"}', value: 1}
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 5m
        exp_samples:
          - {labels: '{alertname="TidemarkLateRows"}', value: 1}
