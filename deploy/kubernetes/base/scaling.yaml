apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: lafz
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: lafz}
  minReplicas: 2
  maxReplicas: 10
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: {type: Utilization, averageUtilization: 60}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: lafz
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app.kubernetes.io/name: lafz}
