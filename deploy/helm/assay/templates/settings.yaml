apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "assay.metadata" (list . "settings") | nindent 2 }}
data:
  assay.yaml: |
    {{- include "assay.settings" . | nindent 4 }}
