hosts:
  - name: gpu01
    sockets: 2
    cores_per_socket: 16
    threads_per_core: 1
    memory: 128G
    disk: 1T
    devices:
      - {kind: gpu, model: NVIDIA GeForce RTX 3090, memory: 24268M, capability: 8.6, cpus: "0-15"}
      - {kind: gpu, model: NVIDIA GeForce RTX 3090, memory: 24268M, capability: 8.6, cpus: "0-15"}
      - {kind: gpu, model: NVIDIA GeForce RTX 3090, memory: 24268M, capability: 8.6, cpus: "0-15"}
      - {kind: gpu, model: NVIDIA GeForce RTX 3090, memory: 24268M, capability: 8.6, cpus: "0-15"}
      - {kind: gpu, model: NVIDIA GeForce RTX 3090, memory: 24268M, capability: 8.6, cpus: "16-31"}
      - {kind: gpu, model: NVIDIA GeForce RTX 3090, memory: 24268M, capability: 8.6, cpus: "16-31"}
      - {kind: gpu, model: NVIDIA GeForce RTX 3090, memory: 24268M, capability: 8.6, cpus: "16-31"}
      - {kind: gpu, model: NVIDIA GeForce RTX 3090, memory: 24268M, capability: 8.6, cpus: "16-31"}
