# For tools that render the chart without a cluster, such as Argo CD. The chart then makes no secret of its own.
tls:
  certManager: {enabled: true}
audit:
  keySecret: {name: audit-key}
