apiVersion: v2
name: assay
description: A durable, read-only database investigator whose reports are checked against their evidence
type: application
version: 0.1.0
appVersion: 0.1.0
# For gRPC probes and the preStop sleep.
kubeVersion: ">=1.30.0-0"
