hosts:
  - {name: node, sockets: 2, cores_per_socket: 4,
     devices: [{kind: gpu, cpus: 0-3}, {kind: gpu, count: 2, cpus: 4-7}]}
