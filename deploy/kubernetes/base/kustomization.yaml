apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [lafz.yaml, scaling.yaml, redis.yaml]
images:
  - name: lafz
    newName: lafz  # your registry's name for the image that you built
    newTag: latest  # the tag that you gave it
