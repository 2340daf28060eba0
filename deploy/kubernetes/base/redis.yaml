# All that it holds can be computed again, so it has one replica and no volume.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: lafz-redis
spec:
  selector:
    matchLabels: {app.kubernetes.io/name: lafz-redis}
  template:
    metadata:
      labels: {app.kubernetes.io/name: lafz-redis}
    spec:
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 999
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: redis
          image: redis:7-alpine
          args: [redis-server, --save, "", --maxmemory, 256mb, --maxmemory-policy, allkeys-lru]
          ports:
            - {name: redis, containerPort: 6379}
          resources:
            requests: {cpu: 50m, memory: 128Mi}
            limits: {memory: 512Mi}
          readinessProbe:
            exec: {command: [redis-cli, ping]}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
---
apiVersion: v1
kind: Service
metadata:
  name: lafz-redis
spec:
  selector: {app.kubernetes.io/name: lafz-redis}
  ports:
    - {name: redis, port: 6379, targetPort: redis}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: lafz-redis
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/name: lafz-redis}
  ingress:
    - from:
        - podSelector:
            matchLabels: {app.kubernetes.io/name: lafz}
      ports:
        - port: redis
