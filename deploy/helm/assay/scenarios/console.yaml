# The web console, behind an ingress controller, with single sign-on.
console:
  enabled: true
  url: https://assay.example.com
  oidc:
    issuer: https://login.example.com
    client_id: assay
    clientSecret: {name: assay-sign-in}
  ingress:
    enabled: true
    className: nginx
    tlsSecret: assay-example-com
    annotations:
      nginx.ingress.kubernetes.io/backend-protocol: HTTPS
      nginx.ingress.kubernetes.io/proxy-buffering: "off"
identity:
  oidc:
    - {issuer: "https://login.example.com", audience: assay, prefix: "sso:"}
  rules:
    - {groups: ["sso:analysts"], connections: [shop], modes: [planning, agent]}
networkPolicy:
  clients:
    - namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: ingress-nginx}}
