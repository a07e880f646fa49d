# A published port is not loopback inside the container, so even a trial has TLS and a token. start.sh makes both.
addresses:
  orchestrator: 0.0.0.0:7410
  console: 0.0.0.0:7414
tls:
  certificate: /var/lib/assay/tls.crt
  key: /var/lib/assay/tls.key
  authority: /var/lib/assay/tls.crt
identity:
  tokens:
    - {subject: you, file: /var/lib/assay/token}
  rules:
    - {subjects: [you], connections: ["*"], modes: [planning, agent], roles: [user, auditor, admin]}
console:
  url: https://localhost:7414
connections:
  main:
    url: /var/lib/assay/shop.sqlite
    agent: true
