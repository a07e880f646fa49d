{{- if .Values.tls.certManager.enabled }}
{{- $name := include "assay.name" . }}
{{- $issuer := .Values.tls.certManager.issuerRef }}
{{- if not $issuer }}
{{- $issuer = dict "kind" "Issuer" "name" (print $name "-authority") }}
apiVersion: cert-manager.io/v1
kind: Issuer
metadata:
  {{- include "assay.metadata" (list . "self-signed") | nindent 2 }}
spec:
  selfSigned: {}
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  {{- include "assay.metadata" (list . "authority") | nindent 2 }}
spec:
  isCA: true
  commonName: {{ $name }} authority
  secretName: {{ $name }}-authority
  duration: {{ mul 24 .Values.tls.days }}h
  {{- /* With the same key, certificates from before and after its renewal accept each other. */}}
  privateKey: {algorithm: ECDSA, size: 256, rotationPolicy: Never}
  issuerRef: {kind: Issuer, name: {{ $name }}-self-signed}
---
apiVersion: cert-manager.io/v1
kind: Issuer
metadata:
  {{- include "assay.metadata" (list . "authority") | nindent 2 }}
spec:
  ca: {secretName: {{ $name }}-authority}
{{- end }}

{{- range $service, $_ := include "assay.services" . | fromYaml }}
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  {{- include "assay.metadata" (list $ $service) | nindent 2 }}
spec:
  commonName: assay-{{ $service }}
  dnsNames: {{ include "assay.hosts" (list $ $service) }}
  usages: [digital signature, server auth, client auth]
  secretName: {{ $name }}-{{ $service }}-tls
  duration: {{ $.Values.tls.certManager.duration }}
  privateKey: {algorithm: ECDSA, size: 256, rotationPolicy: Always}
  issuerRef: {{ toJson $issuer }}
{{- end }}
{{- end }}
