apiVersion: batch/v1
kind: CronJob
metadata:
  name: every-job
spec:
  timeZone: Etc/UTC
  concurrencyPolicy: Forbid
  startingDeadlineSeconds: 21600
  jobTemplate:
    spec:
      backoffLimit: 0  # a job waits for Neo4j by itself, and no other failure is mended by a retry
      activeDeadlineSeconds: 43200
      template:
        spec:
          restartPolicy: Never
          automountServiceAccountToken: false
          enableServiceLinks: false  # a Service named neo4j or wrenchgraph would set variables like ours
          securityContext:
            runAsNonRoot: true
            runAsUser: 10001
            fsGroup: 10001
            fsGroupChangePolicy: OnRootMismatch
            seccompProfile: {type: RuntimeDefault}
          containers:
            - name: wrenchgraph
              image: wrenchgraph
              envFrom:
                - secretRef: {name: wrenchgraph-neo4j}
              env:
                - {name: WRENCHGRAPH_LOG_FORMAT, value: json}
              securityContext:
                allowPrivilegeEscalation: false
                readOnlyRootFilesystem: true
                capabilities: {drop: [ALL]}
              volumeMounts:
                - {name: workspace, mountPath: /data}
                - {name: config, mountPath: /data/wrenchgraph.toml, subPath: wrenchgraph.toml}
                - {name: drop, mountPath: /drop, readOnly: true}
                - {name: scratch, mountPath: /tmp}
          volumes:
            - name: workspace
              persistentVolumeClaim: {claimName: wrenchgraph-workspace}
            - name: drop
              persistentVolumeClaim: {claimName: wrenchgraph-drop, readOnly: true}
            - name: config
              configMap: {name: wrenchgraph}
            - name: scratch
              emptyDir: {}
