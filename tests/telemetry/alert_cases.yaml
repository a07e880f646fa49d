# For `promtool test rules`. Each namespace is a case.
rule_files: [../../deploy/helm/assay/files/alerts.yaml]
tests:
  - name: stalled runs
    interval: 1m
    input_series:
      - {series: 'assay_runs{namespace="stuck", pod="a", state="running", progress="stalled"}', values: 2x10}
      - {series: 'assay_runs{namespace="stuck", pod="b", state="running", progress="stalled"}', values: 2x10}
      - {series: 'assay_runs{namespace="paused", state="paused", progress="stalled"}', values: 5x10}
      - {series: 'assay_runs{namespace="brief", state="running", progress="stalled"}', values: 0x3 1 1 0x5}
    alert_rule_test:
      - {alertname: AssayRunsStalled, eval_time: 1m}
      - alertname: AssayRunsStalled
        eval_time: 5m
        exp_alerts:
          - exp_labels: {namespace: stuck, severity: warning}
            exp_annotations:
              summary: "Running runs that make no material progress: 2"
              description: Look at their timelines, at the model's latency, and at runs without a driver.

  - name: a growing queue
    interval: 1m
    input_series:
      - {series: 'assay_queue_depth{namespace="growing", pod="a"}', values: 0+10x20}
      - {series: 'assay_queue_depth{namespace="growing", pod="b"}', values: 0+10x20}
      - {series: 'assay_queue_depth{namespace="draining"}', values: 500-10x20}
      - {series: 'assay_queue_depth{namespace="level"}', values: 50x20}
      - {series: 'assay_queue_depth{namespace="short"}', values: 0+0.5x20}
    alert_rule_test:
      - {alertname: AssayQueueGrowing, eval_time: 8m}
      - alertname: AssayQueueGrowing
        eval_time: 20m
        exp_alerts:
          - exp_labels: {namespace: growing, severity: warning}
            exp_annotations:
              summary: The queue has grown for ten minutes, to 200 runs
              description: Add orchestrators or raise runs.capacity, unless the model or a database is what is slow.

  - name: a spike of denials
    interval: 1m
    input_series:
      # Neither replica has enough alone.
      - {series: 'assay_denials_total{namespace="spike", pod="a", reason="hidden"}', values: 0x70 3+3x9}
      - {series: 'assay_denials_total{namespace="spike", pod="b", reason="hidden"}', values: 0x70 3+3x9}
      - {series: 'assay_denials_total{namespace="new", reason="hidden"}', values: _x71 0+20x9}
      - {series: 'assay_denials_total{namespace="usual", reason="hidden"}', values: 0+30x80}
      - {series: 'assay_denials_total{namespace="few", reason="hidden"}', values: 0x70 1+1x9}
    alert_rule_test:
      - {alertname: AssayDenialSpike, eval_time: 70m}
      - alertname: AssayDenialSpike
        eval_time: 75m
        exp_alerts:
          - exp_labels: {namespace: spike, reason: hidden, severity: warning}
            exp_annotations: &denials
              summary: "The gate is denying many more calls than usual: hidden"
              description: The audit says who asked for what.
          - {exp_labels: {namespace: new, reason: hidden, severity: warning}, exp_annotations: *denials}

  - name: audit write failures
    interval: 1m
    input_series:
      - {series: 'assay_audit_write_failures_total{namespace="once"}', values: 0x5 1x20}
      - {series: 'assay_audit_write_failures_total{namespace="restarted"}', values: 7x5 0x20}
    alert_rule_test:
      - {alertname: AssayAuditWritesFailing, eval_time: 5m}
      - alertname: AssayAuditWritesFailing
        eval_time: 7m
        exp_alerts:
          - exp_labels: {namespace: once, severity: critical}
            exp_annotations:
              summary: The gate failed to write to the audit
              description: No call reaches a database without its record. Check that the store is up and has room.
      - {alertname: AssayAuditWritesFailing, eval_time: 15m}
