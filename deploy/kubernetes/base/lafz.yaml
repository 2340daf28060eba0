apiVersion: apps/v1
kind: Deployment
metadata:
  name: lafz
spec:
  selector:
    matchLabels: {app.kubernetes.io/name: lafz}
  strategy:
    rollingUpdate: {maxUnavailable: 0, maxSurge: 1}
  template:
    metadata:
      labels: {app.kubernetes.io/name: lafz}
    spec:
      automountServiceAccountToken: false
      # Or the Service would set LAFZ_PORT to a URL.
      enableServiceLinks: false
      terminationGracePeriodSeconds: 60
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        seccompProfile: {type: RuntimeDefault}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {app.kubernetes.io/name: lafz}
      containers:
        - name: lafz
          image: lafz
          ports:
            - {name: http, containerPort: 8000}
          env:
            - {name: LAFZ_DEVICE, value: cpu}
            - {name: LAFZ_REDIS_URL, value: "redis://lafz-redis:6379/0"}
            - name: LAFZ_API_KEY
              valueFrom:
                secretKeyRef: {name: lafz, key: api-key}
            - name: LAFZ_API_KEYS
              valueFrom:
                secretKeyRef: {name: lafz, key: api-keys, optional: true}
            # Or a secret with an empty value would leave the service open.
            - {name: LAFZ_REQUIRE_KEY, value: "true"}
          resources:
            requests: {cpu: "1", memory: 1Gi}
            limits: {memory: 1536Mi}
          startupProbe:
            httpGet: {path: /health/ready, port: http}
            periodSeconds: 2
            timeoutSeconds: 3
            failureThreshold: 90
          readinessProbe:
            httpGet: {path: /health/ready, port: http}
            periodSeconds: 5
            timeoutSeconds: 3
          livenessProbe:
            httpGet: {path: /health/live, port: http}
            timeoutSeconds: 5
          lifecycle:
            # Traffic keeps coming for a moment after a pod is told to stop.
            preStop:
              exec: {command: [sleep, "5"]}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: scratch, mountPath: /tmp}
      volumes:
        - {name: scratch, emptyDir: {sizeLimit: 64Mi}}
---
apiVersion: v1
kind: Service
metadata:
  name: lafz
spec:
  selector: {app.kubernetes.io/name: lafz}
  ports:
    - {name: http, port: 8000, targetPort: http}
