# Prometheus rules for the metrics of `tidemark watch --listen` and `tidemark run --listen`.
# The thresholds are the commands' own defaults; change them to suit the job.
groups:
  - name: tidemark
    rules:
      - alert: TidemarkWatermarkStalled
        # A series for the holder where there is one, and otherwise for the input alone.
        expr: |
          (tidemark_watermark_stalled_seconds > 60)
            * on (job, instance, input) group_right () (tidemark_partition_holds_watermark == 1)
          or on (job, instance, input) tidemark_watermark_stalled_seconds > 60
        for: 1m
        labels: {severity: warning}
        annotations:
          summary: 'The watermark of {{ $labels.input }} has stopped{{ with $labels.partition }}, held by partition {{ . }}{{ end }}'
          description: Windows are not closing. The job's /status gives the cause and the remedy.
      - alert: TidemarkLateRows
        expr: tidemark_late_ratio > 0.01
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: '{{ $value | humanizePercentage }} of the rows of {{ $labels.input }} are late'
          description: They are missing from the results. `tidemark tune` finds the delay that they need.
      - alert: TidemarkReplicationLag
        expr: tidemark_kafka_replication_lag_records > 1000
        for: 1m
        labels: {severity: warning}
        annotations:
          summary: 'Partition {{ $labels.partition }} of {{ $labels.topic }} has {{ $value }} records above its high watermark'
          description: No consumer can read them, and a failover could lose them. `tidemark offsets` names the replica.
      - alert: TidemarkHangingTransaction
        expr: tidemark_kafka_open_transaction_age_seconds > 60
        for: 1m
        labels: {severity: warning}
        annotations:
          summary: 'A transaction pins the last stable offset of partition {{ $labels.partition }} of {{ $labels.topic }}'
          description: Readers of committed records are stuck behind it. `tidemark offsets` names the transaction.
