hosts:
  - {name: desk, site: west, features: [quiet], cores_per_socket: 4, memory: 8G, disk: 10G,
     devices: [{kind: gpu, model: Tesla T4, memory: 16G, shards: 4}]}
  - name: big[1-2]
    site: east
    features: [infiniband]
    sockets: 2
    cores_per_socket: 4
    memory: 64G
    disk: 100G
    devices:
      - {kind: gpu, count: 2, model: A100, memory: 40G, cpus: 0-3}
      - {kind: gpu, count: 2, model: A100, memory: 40G, cpus: 4-7}
      - {kind: nic, model: ConnectX-6, cpus: 0-3}
    links:
      - {between: [gpu0, gpu1], link: NV4}
      - {between: [gpu0, nic0], link: PIX}
