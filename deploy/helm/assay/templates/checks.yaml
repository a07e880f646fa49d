{{- /* Names everything that is missing at once. What has the wrong shape is left to values.schema.json. */ -}}
{{- $problems := list -}}
{{- with .Values -}}
{{- if not .image.repository -}}
  {{- $problems = append $problems "image.repository: build deploy/Dockerfile, push it, and name it here." -}}
{{- end -}}
{{- if not .store.urlSecret.name -}}
  {{- $problems = append $problems "store.urlSecret.name: name a Secret whose key `url` is postgresql://user:password@host/database." -}}
{{- end -}}
{{- if not .connections -}}
  {{- $problems = append $problems "connections: add a database, such as shop: {urlSecret: {name: shop-database}}." -}}
{{- end -}}
{{- range $name, $connection := .connections -}}
  {{- if ne 1 (len (pick $connection "urlSecret" "url" "url_file")) -}}
    {{- $problems = append $problems (printf "connections.%s: give either urlSecret, or url with passwordSecret." $name) -}}
  {{- else if regexMatch `(?i)//[^/]*:.*@|^[^/]*/[^/]+@|(password|pwd|token|secret)\w*\s*=` ($connection.url | default "") -}}
    {{- $problems = append $problems (printf "connections.%s.url: every service can read this, so move its password to urlSecret or passwordSecret." $name) -}}
  {{- end -}}
{{- end -}}
{{- if not (or .identity.tokens .identity.oidc .identity.kubernetes.enabled) -}}
  {{- $problems = append $problems "identity: no one could sign in. Set tokens, oidc or kubernetes.enabled." -}}
{{- end -}}
{{- if not .identity.rules -}}
  {{- $problems = append $problems "identity.rules: every caller would be denied. Add a rule, such as {subjects: [ada], connections: [shop]}." -}}
{{- end -}}
{{- if and .console.enabled (not .console.url) -}}
  {{- $problems = append $problems "console.url: say what people type to reach the console, such as https://assay.example.com." -}}
{{- end -}}
{{- range $service := list "orchestrator" "gate" "context" "console" -}}
  {{- $scaling := (get $.Values $service).autoscaling -}}
  {{- if and $scaling.enabled (gt (int $scaling.minReplicas) (int $scaling.maxReplicas)) -}}
    {{- $problems = append $problems (printf "%s.autoscaling: minReplicas is above maxReplicas." $service) -}}
  {{- end -}}
{{- end -}}
{{- end -}}
{{- if not (regexMatch `^[a-z][a-z0-9-]{0,45}$` (include "assay.name" .)) -}}
  {{- $problems = append $problems "The release's name: it starts the names of Services, so use a letter and then up to 39 letters, digits and hyphens." -}}
{{- end -}}
{{- if $problems -}}
  {{- fail (printf "\n\nAssay cannot be installed with these values:\n- %s" (join "\n- " $problems)) -}}
{{- end -}}
