{{- if .Values.networkPolicy.enabled }}
{{- $services := include "assay.services" . | fromYaml }}
{{- $places := deepCopy .Values.networkPolicy }}
{{- range $place, $url := dict "model" (.Values.model.api_base | default "https://provider") "otlp" .Values.otlp.endpoint }}
  {{- $parts := urlParse $url }}
  {{- $port := regexFind `:\d+$` $parts.host | trimPrefix ":" | default (ternary 80 443 (eq $parts.scheme "http")) }}
  {{- $_ := set (get $places $place) "ports" ((get $places $place).ports | default (list (int $port))) }}
{{- end }}

{{- range $service, $row := $services }}
{{- $issuers := ternary $.Values.console.oidc (or $.Values.identity.oidc $.Values.identity.kubernetes.enabled) (eq $service "console") }}
{{- $used := dict "dns" true "store" true "databases" true "model" $.Values.model.name "issuers" $issuers "otlp" $.Values.otlp.endpoint }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- include "assay.metadata" (list $ $service) | nindent 2 }}
spec:
  podSelector:
    matchLabels:
      {{- include "assay.selector" (list $ $service) | nindent 6 }}
  policyTypes: [Ingress, Egress]
  {{- /* An empty `from` would admit everyone, so a rule with no peers is left out. Probes need no rule. */}}
  ingress:
    {{- range $caller, $theirs := $services }}
    {{- if has $service $theirs.calls }}
    - ports: [{port: {{ $row.port }}}]
      from:
        - podSelector:
            matchLabels:
              {{- include "assay.selector" (list $ $caller) | nindent 14 }}
    {{- end }}
    {{- end }}
    {{- if and (has $service (list "orchestrator" "console")) $places.clients }}
    - ports: [{port: {{ $row.port }}}]
      from: {{ toJson $places.clients }}
    {{- end }}
    {{- if and (ne $service "console") $.Values.metrics.from }}
    - ports: [{port: 9464}]
      from: {{ toJson $.Values.metrics.from }}
    {{- end }}
  egress:
    {{- range $row.calls }}
    - ports: [{port: {{ (get $services .).port }}}]
      to:
        - podSelector:
            matchLabels:
              {{- include "assay.selector" (list $ .) | nindent 14 }}
    {{- end }}
    {{- range $place := prepend $row.reaches "dns" }}
    {{- if get $used $place }}
    - ports: # {{ $place }}
        {{- range (get $places $place).ports }}
        - {port: {{ . }}}
        {{- if eq $place "dns" }}
        - {port: {{ . }}, protocol: UDP}
        {{- end }}
        {{- end }}
      {{- with (get $places $place).to }}
      to: {{ toJson . }}
      {{- end }}
    {{- end }}
    {{- end }}
    {{- with (get $.Values $service).egress }}
    {{- toYaml . | nindent 4 }}
    {{- end }}
{{- end }}
{{- end }}
