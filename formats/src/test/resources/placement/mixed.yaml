hosts:
  - name: node
    sockets: 1
    cores_per_socket: 16
    devices:
      - {kind: gpu, count: 2, model: NVIDIA RTX A5000, memory: 24G, shards: 24}
      - {kind: gpu, model: Quadro RTX 5000, memory: 16G, shards: 16}
      - {kind: gpu, model: NVIDIA RTX A5000, memory: 24G, shards: 24}
