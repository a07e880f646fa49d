{{- define "assay.name" -}}
{{- ternary .Release.Name (printf "%s-assay" .Release.Name) (contains "assay" .Release.Name) -}}
{{- end -}}

{{/* The rows of services.yaml that this release runs. */}}
{{- define "assay.services" -}}
{{- $services := .Files.Get "services.yaml" | fromYaml -}}
{{- ternary $services (omit $services "console") .Values.console.enabled | toYaml -}}
{{- end -}}

{{/* This and the next take (list ROOT COMPONENT). */}}
{{- define "assay.selector" -}}
app.kubernetes.io/name: assay
app.kubernetes.io/instance: {{ (first .).Release.Name | quote }}
app.kubernetes.io/component: {{ last . }}
{{- end -}}

{{/* Ends with the labels, so that a template can add to them. */}}
{{- define "assay.metadata" -}}
{{- $root := first . -}}
name: {{ include "assay.name" $root }}-{{ last . }}
namespace: {{ $root.Release.Namespace | quote }}
labels:
  {{- include "assay.selector" . | nindent 2 }}
  app.kubernetes.io/version: {{ $root.Chart.AppVersion | quote }}
  app.kubernetes.io/managed-by: {{ $root.Release.Service }}
{{- end -}}

{{/* The DNS names of a service's certificate. Its neighbours know it by the first, whatever the release is called. */}}
{{- define "assay.hosts" -}}
{{- $root := first . -}}
{{- $hosts := list (printf "assay-%s" (last .)) -}}
{{- if eq (last .) "orchestrator" -}}
  {{- range list "api" "orchestrator" -}}
    {{- $host := printf "%s-%s.%s.svc" (include "assay.name" $root) . $root.Release.Namespace -}}
    {{- $hosts = concat $hosts (list $host (printf "%s.%s" $host $root.Values.clusterDomain)) -}}
  {{- end -}}
  {{- $hosts = concat $hosts $root.Values.orchestrator.hosts -}}
{{- else if eq (last .) "console" -}}
  {{- $hosts = append $hosts (urlParse $root.Values.console.url).hostname -}}
{{- end -}}
{{- toJson $hosts -}}
{{- end -}}
