hosts:
  - {name: node, sockets: 2, cores_per_socket: 8,
     devices: [{kind: gpu, type: first, cpus: 12-15}, {kind: gpu, type: second, cpus: 0-7}]}
