apiVersion: apps/v1
kind: Deployment
metadata:
  name: lafz
spec:
  # A new pod would otherwise wait for a spare GPU.
  strategy:
    rollingUpdate: {maxUnavailable: 1, maxSurge: 0}
  template:
    spec:
      tolerations:
        - {key: nvidia.com/gpu, operator: Exists, effect: NoSchedule}
      containers:
        - name: lafz
          env:
            - {name: LAFZ_DEVICE, value: cuda}
          resources:
            requests: {memory: 3Gi}
            limits: {memory: 4Gi, nvidia.com/gpu: "1"}
