# One database, one model, one caller. The other scenarios are laid over this one; a list there replaces the list here.
image:
  repository: registry.example.com/assay
store:
  urlSecret: {name: assay-store}
model:
  name: openai/gpt-5
  envSecret: assay-model
connections:
  shop:
    urlSecret: {name: shop-database}
    agent: true
identity:
  kubernetes: {enabled: true}
  rules:
    - subjects: ["k8s:system:serviceaccount:assay:analyst"]
      connections: ["*"]
      modes: [planning, agent]
      roles: [user, auditor, admin]
