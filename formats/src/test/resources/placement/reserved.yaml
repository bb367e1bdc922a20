hosts:
  - {name: node, cores_per_socket: 8, memory: 16G, devices: [{kind: gpu, count: 2}]}
settings:
  defaults: {proportional_cpus: true, proportional_memory: true}
  keep_per_idle_gpu: {cpus: 5, memory: 6G}
