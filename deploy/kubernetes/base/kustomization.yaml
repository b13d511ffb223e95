apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - volumes.yaml
  - cronjobs.yaml
configMapGenerator:
  - name: wrenchgraph
    files: [wrenchgraph.toml]
patches:
  - path: pod.yaml
    target:
      kind: CronJob
images:
  - name: wrenchgraph
    newName: wrenchgraph  # where you pushed it
    newTag: cpu
