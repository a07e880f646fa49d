# Every orchestrator reports the same gauges, from the shared store, so they are combined with max. Counters are summed.
groups:
  - name: assay
    rules:
      - alert: AssayRunsStalled
        expr: max by (namespace) (assay_runs{state="running", progress="stalled"}) > 0
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: "Running runs that make no material progress: {{ $value }}"
          description: Look at their timelines, at the model's latency, and at runs without a driver.

      - alert: AssayQueueGrowing
        expr: |
          max by (namespace) (assay_queue_depth) > 10
          and deriv((max by (namespace) (assay_queue_depth))[5m:30s]) > 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "The queue has grown for ten minutes, to {{ $value }} runs"
          description: Add orchestrators or raise runs.capacity, unless the model or a database is what is slow.

      - alert: AssayDenialSpike
        # Over 20 in five minutes, and over three times the usual number in the hour before.
        expr: |
          sum by (namespace, reason) (increase(assay_denials_total[5m])) > 20
          unless sum by (namespace, reason) (rate(assay_denials_total[5m]))
            <= 3 * sum by (namespace, reason) (rate(assay_denials_total[1h] offset 5m))
        labels: {severity: warning}
        annotations:
          summary: "The gate is denying many more calls than usual: {{ $labels.reason }}"
          description: The audit says who asked for what.

      - alert: AssayAuditWritesFailing
        expr: sum by (namespace) (increase(assay_audit_write_failures_total[5m])) > 0
        labels: {severity: critical}
        annotations:
          summary: The gate failed to write to the audit
          description: No call reaches a database without its record. Check that the store is up and has room.
