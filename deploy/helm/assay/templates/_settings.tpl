{{/* assay.yaml, which every service shares. It holds no secret: each path leads somewhere only in the pod that needs it. */}}
{{- define "assay.settings" -}}
{{- $values := deepCopy .Values -}}
{{- $settings := set $values.settings "grace" $values.grace -}}

{{- /* The final dot spares each look-up the search domains. */ -}}
{{- $addresses := dict -}}
{{- range $service, $row := omit (include "assay.services" . | fromYaml) "console" -}}
  {{- $host := printf "%s-%s.%s.svc.%s." (include "assay.name" $) $service $.Release.Namespace $values.clusterDomain -}}
  {{- $_ := set $addresses $service (printf "dns:///%s:%v" $host $row.port) -}}
{{- end -}}
{{- $_ := set $settings "addresses" $addresses -}}

{{- $_ = set $settings "tls" (dict "certificate" "/etc/assay/tls/tls.crt" "key" "/etc/assay/tls/tls.key" "authority" "/etc/assay/tls/ca.crt") -}}
{{- $_ = set $settings "audit" (dict "key_file" "/etc/assay/secrets/audit-key") -}}
{{- $_ = set $settings "model" (omit $values.model "envSecret") -}}

{{- range $name, $connection := $values.connections -}}
  {{- range $kind := list "url" "password" -}}
    {{- if hasKey $connection (print $kind "Secret") -}}
      {{- $_ := unset $connection (print $kind "Secret") -}}
      {{- $_ = set $connection (print $kind "_file") (printf "/etc/assay/secrets/%s.%s" $name $kind) -}}
    {{- end -}}
  {{- end -}}
{{- end -}}
{{- $_ = set $settings "connections" $values.connections -}}

{{- $identity := omit $values.identity "kubernetes" -}}
{{- if $values.identity.kubernetes.enabled -}}
  {{- $files := dict "authority" "/etc/assay/secrets/cluster.crt" "bearer_file" "/etc/assay/secrets/cluster-token" -}}
  {{- $_ := set $identity "oidc" (append $identity.oidc (merge $files (omit $values.identity.kubernetes "enabled"))) -}}
{{- end -}}
{{- $_ = set $settings "identity" $identity -}}

{{- if $values.console.enabled -}}
  {{- $console := pick $values.console "url" "oidc" -}}
  {{- if ($console.oidc).clientSecret -}}
    {{- $_ := set (unset $console.oidc "clientSecret") "client_secret_file" "/etc/assay/secrets/client-secret" -}}
  {{- end -}}
  {{- $_ := set $settings "console" $console -}}
{{- end -}}

{{- /* Go's YAML leaves bare some text, such as =, that Python's gives a meaning. JSON is YAML to both. */ -}}
{{- toPrettyJson $settings -}}
{{- end -}}

{{/* What a service reads only as it starts, so that a change to this, and to no other setting, replaces its pods. */}}
{{- define "assay.startSettings" -}}
{{- $settings := include "assay.settings" (first .) | fromJson -}}
{{- list $settings.addresses (ternary ($settings.context).embeddings nil (eq (last .) "context")) | toJson -}}
{{- end -}}

{{/* The sources of /etc/assay/secrets in one service's pods. */}}
{{- define "assay.secrets" -}}
{{- $root := first . -}}
{{- $values := $root.Values -}}
{{- if eq (last .) "executor" -}}
{{- range $name, $connection := $values.connections }}
{{- range $kind := list "url" "password" }}
{{- with get $connection (print $kind "Secret") }}
- secret:
    name: {{ .name | quote }}
    items: [{key: {{ .key | default $kind | quote }}, path: {{ printf "%s.%s" $name $kind | quote }}}]
    {{- /* One missing Secret makes one connection unusable, and says so. It must not hold back every executor. */}}
    optional: true
{{- end }}
{{- end }}
{{- end }}
{{- else if eq (last .) "gate" }}
- secret:
    name: {{ $values.audit.keySecret.name | default (printf "%s-audit-key" (include "assay.name" $root)) | quote }}
    items: [{key: {{ ternary $values.audit.keySecret.key "key" (not (empty $values.audit.keySecret.name)) | quote }}, path: audit-key}]
{{- else if and (eq (last .) "orchestrator") $values.identity.kubernetes.enabled }}
- serviceAccountToken: {path: cluster-token}
- configMap:
    name: kube-root-ca.crt
    items: [{key: ca.crt, path: cluster.crt}]
{{- else if eq (last .) "console" }}
{{- with ($values.console.oidc).clientSecret }}
- secret:
    name: {{ .name | quote }}
    items: [{key: {{ .key | default "client-secret" | quote }}, path: client-secret}]
{{- end }}
{{- end }}
{{- end -}}
