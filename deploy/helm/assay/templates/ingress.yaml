{{- if and .Values.console.enabled .Values.console.ingress.enabled }}
{{- $host := (urlParse .Values.console.url).hostname }}
{{- with .Values.console.ingress }}
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  {{- include "assay.metadata" (list $ "console") | nindent 2 }}
  {{- with .annotations }}
  annotations: {{ toJson . }}
  {{- end }}
spec:
  {{- with .className }}
  ingressClassName: {{ quote . }}
  {{- end }}
  tls:
    - hosts: [{{ quote $host }}]
      {{- with .tlsSecret }}
      secretName: {{ quote . }}
      {{- end }}
  rules:
    - host: {{ quote $host }}
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service:
                name: {{ include "assay.name" $ }}-console
                port: {name: https}
{{- end }}
{{- end }}
