{{- if not .Values.audit.keySecret.name }}
{{- $kept := lookup "v1" "Secret" .Release.Namespace (printf "%s-audit-key" (include "assay.name" .)) }}
apiVersion: v1
kind: Secret
metadata:
  {{- include "assay.metadata" (list . "audit-key") | nindent 2 }}
  annotations:
    helm.sh/resource-policy: keep
{{- /* Rendering without a cluster makes a new key. This has the cluster refuse it, and not lose the old one. */}}
immutable: true
data:
  key: {{ ($kept.data).key | default (randAlphaNum 64 | b64enc) }}
{{- end }}
