hosts:
  - name: node
    sockets: 2
    cores_per_socket: 8
    memory: 64G
    devices:
      - {kind: gpu, count: 4, cpus: 0-7}
      - {kind: gpu, count: 4, cpus: 8-15}
      - {kind: nic, cpus: 0-7}
      - {kind: nic, cpus: 8-15}
    links:
      - {between: [gpu0, gpu1, gpu2, gpu3, nic0], link: PHB}
      - {between: [gpu4, gpu5, gpu6, gpu7, nic1], link: PHB}
      - {between: [gpu0, gpu1], link: PIX}
      - {between: [gpu2, gpu3, nic0], link: PIX}
      - {between: [gpu4, gpu5], link: PIX}
      - {between: [gpu6, gpu7, nic1], link: PIX}
