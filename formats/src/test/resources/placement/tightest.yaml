hosts:
  - {name: manycpus, cores_per_socket: 16, devices: [{kind: gpu}]}
  - {name: manygpus, cores_per_socket: 2, devices: [{kind: gpu, count: 4}]}
  - {name: middling, cores_per_socket: 8, devices: [{kind: gpu, count: 2}]}
settings: {placement: best-fit}
