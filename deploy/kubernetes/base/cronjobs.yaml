# What all three have in common is in pod.yaml.
apiVersion: batch/v1
kind: CronJob
metadata:
  name: wrenchgraph-nightly
spec:
  schedule: "30 2 * * *"
  jobTemplate:
    spec:
      template:
        spec:
          containers:
            - name: wrenchgraph
              args: [schedule, --run, nightly]
              resources:
                requests: {cpu: "1", memory: 4Gi}
---
apiVersion: batch/v1
kind: CronJob
metadata:
  name: wrenchgraph-retrain
spec:
  schedule: "30 4 * * 0"
  jobTemplate:
    spec:
      template:
        spec:
          containers:
            - name: wrenchgraph
              args: [schedule, --run, retrain]
              resources:
                requests: {cpu: "2", memory: 8Gi}
---
# Alert on this one's failure.
apiVersion: batch/v1
kind: CronJob
metadata:
  name: wrenchgraph-check
spec:
  schedule: "15 * * * *"
  jobTemplate:
    spec:
      template:
        spec:
          containers:
            - name: wrenchgraph
              args: [status, --check]
              resources:
                requests: {cpu: "250m", memory: 1Gi}
