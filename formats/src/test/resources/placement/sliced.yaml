hosts:
  - name: node
    sockets: 1
    cores_per_socket: 8
    devices:
      - {kind: gpu, model: NVIDIA A100}
      - {kind: gpu, count: 2, type: 1g.10gb, only_by_type: true}
