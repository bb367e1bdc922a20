hosts:
  - {name: node, sockets: 2, cores_per_socket: 8, threads_per_core: 2, memory: 64G,
     devices: [{kind: gpu, cpus: "0-7,16-23"}, {kind: gpu, cpus: "8-15,24-31"}]}
