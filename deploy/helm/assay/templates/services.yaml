{{- range $service, $row := include "assay.services" . | fromYaml }}
{{- $this := list $ $service }}
{{- if ne $service "console" }}
---
{{- /* Headless: DNS gives every ready replica, and gRPC balances calls over them. */}}
apiVersion: v1
kind: Service
metadata:
  {{- include "assay.metadata" $this | nindent 2 }}
spec:
  clusterIP: None
  selector:
    {{- include "assay.selector" $this | nindent 4 }}
  ports:
    - {name: grpc, port: {{ $row.port }}, appProtocol: tls}
{{- end }}
{{- with (get $.Values $service).service }}
---
apiVersion: v1
kind: Service
metadata:
  {{- include "assay.metadata" (list $ (ternary "console" "api" (eq $service "console"))) | nindent 2 }}
  {{- with .annotations }}
  annotations: {{ toJson . }}
  {{- end }}
spec:
  type: {{ .type }}
  selector:
    {{- include "assay.selector" $this | nindent 4 }}
  ports:
    - {name: https, port: {{ $row.port }}, appProtocol: https}
{{- end }}
{{- end }}
