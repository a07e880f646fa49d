{{- /* Made once. A certificate is made again only if its Secret is gone, or its names or its authority have changed. */}}
{{- if not .Values.tls.certManager.enabled }}
{{- $name := include "assay.name" . }}
{{- $days := int .Values.tls.days }}
{{- $authority := dict }}
{{- with (lookup "v1" "Secret" .Release.Namespace (printf "%s-authority" $name)).data }}
  {{- $authority = buildCustomCert (get . "tls.crt") (get . "tls.key") }}
{{- else }}
  {{- $authority = genCA (printf "%s authority" $name) $days }}
{{- end }}
{{- /* No pod mounts this one. */}}
apiVersion: v1
kind: Secret
metadata:
  {{- include "assay.metadata" (list . "authority") | nindent 2 }}
type: kubernetes.io/tls
data:
  tls.crt: {{ b64enc $authority.Cert }}
  tls.key: {{ b64enc $authority.Key }}

{{- range $service, $_ := include "assay.services" . | fromYaml }}
{{- $hosts := include "assay.hosts" (list $ $service) | fromJsonArray }}
{{- $terms := print $hosts $authority.Cert | sha256sum }}
{{- $kept := lookup "v1" "Secret" $.Release.Namespace (printf "%s-%s-tls" $name $service) }}
---
apiVersion: v1
kind: Secret
metadata:
  {{- include "assay.metadata" (list $ (print $service "-tls")) | nindent 2 }}
  annotations:
    checksum/terms: {{ quote $terms }}
type: kubernetes.io/tls
data:
  {{- if eq $terms (dig "metadata" "annotations" "checksum/terms" "" $kept) }}
  {{- toYaml $kept.data | nindent 2 }}
  {{- else }}
  {{- $made := genSignedCert (first $hosts) nil $hosts $days $authority }}
  ca.crt: {{ b64enc $authority.Cert }}
  tls.crt: {{ b64enc $made.Cert }}
  tls.key: {{ b64enc $made.Key }}
  {{- end }}
{{- end }}
{{- end }}
