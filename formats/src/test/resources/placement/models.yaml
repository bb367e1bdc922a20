hosts:
  - name: node
    sockets: 2
    cores_per_socket: 4
    devices:
      - {kind: gpu, count: 2, model: A100, cpus: 0-3}
      - {kind: gpu, model: A10, cpus: 0-3}
      - {kind: gpu, model: A10, cpus: 4-7}
