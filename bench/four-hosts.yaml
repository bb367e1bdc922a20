# In slurm.conf: NodeName=n[1-4] Sockets=2 CoresPerSocket=12 ThreadsPerCore=2 RealMemory=64000 Gres=gpu:8
hosts:
  - name: n[1-4]
    sockets: 2
    cores_per_socket: 12
    threads_per_core: 2
    memory: 64000M
    devices:
      - {kind: gpu, count: 4, model: A100, cpus: "0-11,24-35"}
      - {kind: gpu, count: 4, model: A100, cpus: "12-23,36-47"}
