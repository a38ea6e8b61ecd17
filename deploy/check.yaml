# Only reads. A Job that fails has found a problem: its log says which.
apiVersion: v1
kind: ServiceAccount
metadata:
  name: solrctl-check
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: solrctl-check-read
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: solrctl-read}
subjects:
  - {kind: ServiceAccount, name: solrctl-check}
---
apiVersion: batch/v1
kind: CronJob
metadata:
  name: solrctl-check
spec:
  schedule: "*/10 * * * *"
  concurrencyPolicy: Forbid
  jobTemplate:
    spec:
      backoffLimit: 0
      template:
        spec:
          serviceAccountName: solrctl-check
          restartPolicy: Never
          containers:
            - name: solrctl
              image: solrctl
              args: [status, "--push=$(PUSHGATEWAY)"]
              envFrom: [{configMapRef: {name: solrctl}}]
              resources:
                requests: {cpu: 50m, memory: 64Mi}
                limits: {memory: 256Mi}
              securityContext:
                allowPrivilegeEscalation: false
                capabilities: {drop: [ALL]}
                readOnlyRootFilesystem: true
                runAsNonRoot: true
                runAsUser: 65532
                seccompProfile: {type: RuntimeDefault}
