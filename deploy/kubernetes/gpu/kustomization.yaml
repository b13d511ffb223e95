# Retraining on a GPU. Its models score on any device, so the other jobs stay as they are.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - ../base
patches:
  - path: retrain.yaml
