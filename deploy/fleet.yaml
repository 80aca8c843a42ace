# Keeps two matches ready. Each one's join code is in its GameServer's annotation agones.dev/sdk-join-code.
# A match is allocated by a GameServerAllocation or by its first player, and stops once it has been empty for a minute.
apiVersion: agones.dev/v1
kind: Fleet
metadata:
  name: deepswell
spec:
  replicas: 2
  template:
    spec:
      ports:
        - name: default
          portPolicy: Dynamic
          containerPort: 7777
          protocol: UDP
      health:
        initialDelaySeconds: 30
        periodSeconds: 5
        failureThreshold: 3
      template:
        spec:
          containers:
            - name: deepswell
              image: deepswell:latest # Push the image to your registry, and name it here.
              args: ["--agones", "--ships", "6", "--capacity", "24"]
              resources:
                requests: { cpu: 250m, memory: 256Mi }
                limits: { memory: 256Mi }
