{{- range $service, $_ := include "assay.services" . | fromYaml }}
{{- $this := list $ $service }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  {{- include "assay.metadata" $this | nindent 2 }}
spec:
  {{- /* Unlike minAvailable, this never blocks the draining of a node that has the only replica. */}}
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      {{- include "assay.selector" $this | nindent 6 }}
{{- $scaling := (get $.Values $service).autoscaling }}
{{- if ($scaling).enabled }}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  {{- include "assay.metadata" $this | nindent 2 }}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: {{ include "assay.name" $ }}-{{ $service }}}
  minReplicas: {{ $scaling.minReplicas }}
  maxReplicas: {{ $scaling.maxReplicas }}
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: {type: Utilization, averageUtilization: {{ $scaling.cpuPercent }}}
  behavior:
    {{- /* A replica is busy as it starts, and its callers take up to a minute to find it. */}}
    scaleUp: {stabilizationWindowSeconds: 90}
{{- end }}
{{- end }}
