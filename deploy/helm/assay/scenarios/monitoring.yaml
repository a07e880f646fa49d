# For a cluster with the Prometheus Operator, Grafana's sidecar and an OpenTelemetry collector.
metrics:
  podMonitor: {enabled: true, labels: {release: prometheus}}
  rules: {enabled: true, labels: {release: prometheus}}
  dashboard: {enabled: true}
otlp:
  endpoint: http://collector.monitoring:4318
