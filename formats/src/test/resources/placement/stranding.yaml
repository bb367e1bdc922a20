hosts:
  - {name: narrow, sockets: 1, cores_per_socket: 8, devices: [{kind: gpu, count: 4}]}
  - {name: wide, sockets: 1, cores_per_socket: 16, devices: [{kind: gpu, count: 4}]}
