{{- $name := include "assay.name" . }}
{{- $image := .Values.image }}
{{- range $service, $row := include "assay.services" . | fromYaml }}
{{- $this := list $ $service }}
{{- $own := get $.Values $service }}
{{- $pod := mergeOverwrite (deepCopy $.Values.pods) ($own.pod | default dict) }}
{{- $secrets := include "assay.secrets" $this | trim }}
{{- $grpc := ne $service "console" }}
---
apiVersion: v1
kind: ServiceAccount
metadata:
  {{- include "assay.metadata" $this | nindent 2 }}
  {{- with $own.serviceAccountAnnotations }}
  annotations: {{ toJson . }}
  {{- end }}
automountServiceAccountToken: false
---
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "assay.metadata" $this | nindent 2 }}
spec:
  {{- if not ($own.autoscaling).enabled }}
  replicas: {{ $own.replicas }}
  {{- end }}
  strategy:
    rollingUpdate: {maxSurge: 1, maxUnavailable: 0}
  selector:
    matchLabels:
      {{- include "assay.selector" $this | nindent 6 }}
  template:
    metadata:
      labels:
        {{- merge (include "assay.selector" $this | fromYaml) $pod.labels | toYaml | nindent 8 }}
      annotations:
        {{- $checksum := include "assay.startSettings" $this | sha256sum }}
        {{- merge (dict "checksum/start-settings" $checksum) $pod.annotations | toYaml | nindent 8 }}
    spec:
      serviceAccountName: {{ $name }}-{{ $service }}
      automountServiceAccountToken: false
      enableServiceLinks: false
      {{- /* The sleep below, then handing work over and finishing calls, each of which may take `grace`. */}}
      terminationGracePeriodSeconds: {{ add 10 (mul 2 $.Values.grace) }}
      securityContext:
        {{- merge (dict "runAsNonRoot" true "seccompProfile" (dict "type" "RuntimeDefault")) $pod.securityContext | toYaml | nindent 8 }}
      {{- range $key := list "nodeSelector" "tolerations" "affinity" "priorityClassName" }}
      {{- with get $pod $key }}
      {{ $key }}: {{ toJson . }}
      {{- end }}
      {{- end }}
      {{- with $image.pullSecrets }}
      imagePullSecrets:
        {{- range . }}
        - name: {{ quote . }}
        {{- end }}
      {{- end }}
      topologySpreadConstraints:
        {{- range list "kubernetes.io/hostname" "topology.kubernetes.io/zone" }}
        - topologyKey: {{ . }}
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              {{- include "assay.selector" $this | nindent 14 }}
        {{- end }}
      containers:
        - name: {{ $service }}
          image: {{ print $image.repository ":" ($image.tag | default $.Chart.AppVersion) (ternary "" "@" (empty $image.digest)) $image.digest | quote }}
          imagePullPolicy: {{ $image.pullPolicy }}
          args:
            - serve
            - {{ $service }}
            - --config=/etc/assay/settings/assay.yaml
            - --listen=0.0.0.0:{{ $row.port }}
            {{- if $grpc }}
            - --health=0.0.0.0:7420
            - --metrics=0.0.0.0:9464
            {{- end }}
          env:
            {{- /* Or Python would count the node's cores, and start a worker for each. */}}
            - {name: PYTHON_CPU_COUNT, value: {{ quote $.Values.workers }}}
            {{- if has "store" $row.reaches }}
            - name: ASSAY_STORE
              valueFrom:
                secretKeyRef: {{ toJson $.Values.store.urlSecret }}
            {{- end }}
            {{- if and (has "otlp" $row.reaches) $.Values.otlp.endpoint }}
            - {name: OTEL_EXPORTER_OTLP_ENDPOINT, value: {{ quote $.Values.otlp.endpoint }}}
            {{- end }}
            {{- with concat $.Values.env ($own.env | default list) }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
          {{- if and (has "model" $row.reaches) $.Values.model.envSecret }}
          envFrom:
            - secretRef: {name: {{ quote $.Values.model.envSecret }}}
          {{- end }}
          ports:
            - {name: {{ ternary "grpc" "https" $grpc }}, containerPort: {{ $row.port }}}
            {{- if $grpc }}
            - {name: health, containerPort: 7420}
            - {name: metrics, containerPort: 9464}
            {{- end }}
          {{- /* kubelet speaks no TLS in a gRPC probe, so health has a port of its own. */}}
          {{- $probe := ternary "grpc: {port: 7420}" "httpGet: {scheme: HTTPS, port: https, path: /healthz}" $grpc }}
          {{- /* Five minutes, since a replica may have to wait for another's migration. */}}
          startupProbe: { {{- $probe }}, timeoutSeconds: 3, periodSeconds: 2, failureThreshold: 150}
          readinessProbe: { {{- $probe }}, timeoutSeconds: 3, periodSeconds: 5, failureThreshold: 3}
          livenessProbe: { {{- $probe }}, timeoutSeconds: 5, periodSeconds: 10, failureThreshold: 6}
          lifecycle:
            {{- /* Keeps serving until DNS and proxies have dropped this pod. */}}
            preStop: {sleep: {seconds: 5}}
          resources: {{ toJson $own.resources }}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          {{- /* Whole directories: kubelet never updates a file that is mounted by subPath. */}}
          volumeMounts:
            - {name: settings, mountPath: /etc/assay/settings, readOnly: true}
            - {name: tls, mountPath: /etc/assay/tls, readOnly: true}
            {{- if $secrets }}
            - {name: secrets, mountPath: /etc/assay/secrets, readOnly: true}
            {{- end }}
            - {name: tmp, mountPath: /tmp}
            {{- with $own.volumeMounts }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
      volumes:
        - name: settings
          configMap: {name: {{ $name }}-settings}
        - name: tls
          secret: {secretName: {{ $name }}-{{ $service }}-tls, defaultMode: 0440}
        {{- with $secrets }}
        - name: secrets
          projected:
            defaultMode: 0440
            sources:
              {{- . | nindent 14 }}
        {{- end }}
        - name: tmp
          emptyDir: {sizeLimit: 1Gi}
        {{- with $own.volumes }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
{{- end }}
