# Needed: image.repository, store.urlSecret, a connection, a way to sign in, and a rule. See scenarios/minimal.yaml.
# Keys in snake_case are Assay's own settings. A reference to a Secret is {name: NAME, key: KEY}.

image:
  # Where you pushed the image built from deploy/Dockerfile.
  repository: ""
  # Unset, it is the chart's appVersion. A digest overrules it.
  tag: ""
  digest: ""
  pullPolicy: IfNotPresent
  pullSecrets: []

store:
  # Holds postgresql://user:password@host/database. Only the orchestrator, the gate and context get it.
  urlSecret: {name: "", key: url}

# By name: any setting of a connection, and `urlSecret`, or else `url` with no password in it and `passwordSecret`.
# Only the executor gets the Secrets.
connections: {}

# Any setting of the model. Without a name, there are checkups, queries and MCP, but no questions.
model:
  # A Secret whose keys are the provider's variables, such as OPENAI_API_KEY. Only the orchestrator gets it.
  envSecret: ""

identity:
  tokens: []
  oidc: []
  rules: []
  # Accept this cluster's service-account tokens. A subject is then k8s:system:serviceaccount:NAMESPACE:NAME.
  kubernetes:
    enabled: false
    # What `kubectl get --raw /.well-known/openid-configuration` calls the issuer.
    issuer: https://kubernetes.default.svc.cluster.local
    jwks_url: https://kubernetes.default.svc/openid/v1/jwks
    audience: assay
    prefix: "k8s:"

# The rest of assay.yaml: agent, context, runs, progress and retention.
settings: {}

# Seconds that a stopping service may take to finish its calls. Below a statement's timeout, calls may be lost.
grace: 25

audit:
  # Unset, the chart makes a key once, and keeps it through upgrades and uninstalling. Only the gate gets it.
  keySecret: {name: "", key: key}

tls:
  # How long the authority lasts, and with it the certificates that the chart makes itself.
  days: 3650
  certManager:
    enabled: false
    # Unset, the chart adds an authority. One that you name must sign for Assay alone, and must fill in ca.crt.
    issuerRef: {}
    duration: 2160h

orchestrator:
  replicas: 2
  autoscaling: {enabled: false, minReplicas: 2, maxReplicas: 8, cpuPercent: 70}
  resources:
    requests: {cpu: 500m, memory: 768Mi}
    limits: {memory: 2Gi}
  # More DNS names for its certificate.
  hosts: []
  # The API's one address, for callers that do not balance by themselves.
  service: {type: ClusterIP, annotations: {}}
  # Every service also takes env, volumes, volumeMounts, serviceAccountAnnotations, egress (more NetworkPolicy
  # rules), and pod, which is laid over `pods`.

gate:
  replicas: 2
  autoscaling: {enabled: false, minReplicas: 2, maxReplicas: 8, cpuPercent: 70}
  resources:
    requests: {cpu: 500m, memory: 384Mi}
    limits: {memory: 1Gi}

context:
  replicas: 2
  autoscaling: {enabled: false, minReplicas: 2, maxReplicas: 4, cpuPercent: 70}
  resources:
    requests: {cpu: 250m, memory: 256Mi}
    limits: {memory: 2Gi}

executor:
  # Never autoscaled: this, times a connection's `concurrency`, bounds the statements on its database.
  replicas: 2
  resources:
    requests: {cpu: 250m, memory: 256Mi}
    limits: {memory: 1Gi}

console:
  enabled: false
  # What people type to reach it, such as https://assay.example.com. For single sign-on add `oidc`, with `clientSecret`.
  url: ""
  replicas: 2
  autoscaling: {enabled: false, minReplicas: 2, maxReplicas: 4, cpuPercent: 70}
  resources:
    requests: {cpu: 100m, memory: 128Mi}
    limits: {memory: 1Gi}
  service: {type: ClusterIP, annotations: {}}
  # The controller must speak HTTPS to the console, pass the Host header on, and not buffer responses.
  ingress: {enabled: false, className: "", annotations: {}, tlsSecret: ""}

# Worker processes of each pod, which parse statements. Higher costs memory; lower makes calls wait.
workers: 2

# Variables for every service. Secrets belong in one service's own `env`.
env: []

pods:
  labels: {}
  annotations: {}
  nodeSelector: {}
  tolerations: []
  affinity: {}
  priorityClassName: ""
  # Set the three to null where the platform assigns them.
  securityContext: {runAsUser: 65532, runAsGroup: 65532, fsGroup: 65532}

networkPolicy:
  enabled: true
  # Who may reach the API, and the console. By default, the pods of this namespace.
  clients: [{podSelector: {}}]
  # Where each service may go. An empty `to` is anywhere, on those ports.
  dns: {to: [], ports: [53]}
  store: {to: [], ports: [5432]}
  databases: {to: [], ports: [1433, 1521, 3306, 5432, 6379, 6432, 8082, 8093, 8123, 8443, 8888, 18093, 27017]}
  # With no ports, that of model.api_base, or 443.
  model: {to: [], ports: []}
  issuers: {to: [], ports: [443, 6443]}
  # With no ports, that of otlp.endpoint.
  otlp: {to: [], ports: []}

metrics:
  # Who may scrape port 9464.
  from:
    - namespaceSelector: {}
      podSelector: {matchLabels: {app.kubernetes.io/name: prometheus}}
  # These two need the Prometheus Operator. The labels are those that your Prometheus selects by.
  podMonitor: {enabled: false, labels: {}, interval: 30s}
  rules: {enabled: false, labels: {}}
  # A ConfigMap for Grafana's sidecar.
  dashboard: {enabled: false, labels: {grafana_dashboard: "1"}}

otlp:
  # Where traces and metrics go, such as http://collector.monitoring:4318.
  endpoint: ""

clusterDomain: cluster.local
