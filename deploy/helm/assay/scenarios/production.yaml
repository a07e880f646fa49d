# Single sign-on, budgets, autoscaling, and a network that leads only where it must.
connections:
  shop:
    hide: [staff.email, payroll.*]
    daily: {database_seconds: 1h}
  billing:
    url: postgresql://assay_reader@billing.databases/billing?sslmode=require
    passwordSecret: {name: billing-reader}
identity:
  oidc:
    - {issuer: "https://login.example.com", prefix: "sso:"}
  rules:
    - groups: ["sso:analysts"]
      connections: [shop]
      modes: [planning, agent]
      concurrent_runs: 4
      daily: {tokens: 5000000}
    - groups: ["sso:dbas"]
      connections: ["*"]
      modes: [planning, agent]
      roles: [user, auditor, admin]
settings:
  retention: {runs: 90d}
orchestrator:
  autoscaling: {enabled: true}
  hosts: [assay-api.example.com]
gate:
  autoscaling: {enabled: true}
context:
  autoscaling: {enabled: true}
networkPolicy:
  clients:
    - namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: analytics}}
  dns:
    to: [{namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: kube-system}}}]
  store:
    to: [{ipBlock: {cidr: 192.0.2.10/32}}]
  databases:
    to: [{namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: databases}}}]
    ports: [5432]
