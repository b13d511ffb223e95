# The models and the jobs' outcomes. All pods share it, and its file locks must work between nodes.
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: wrenchgraph-workspace
spec:
  accessModes: [ReadWriteMany]
  resources:
    requests:
      storage: 20Gi
---
# Where the CMMS drops its exports.
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: wrenchgraph-drop
spec:
  accessModes: [ReadWriteMany]
  resources:
    requests:
      storage: 10Gi
