hosts:
  - {name: node, sockets: 1, cores_per_socket: 8, devices: [{kind: gpu, count: 2}]}
settings:
  keep_per_idle_gpu: {cpus: 2}
