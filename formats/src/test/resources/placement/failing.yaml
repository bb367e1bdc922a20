hosts:
  - {name: hurt, sockets: 1, cores_per_socket: 8,
     devices: [{kind: gpu, out_of_service: off the bus}, {kind: gpu}]}
  - {name: drained, sockets: 1, cores_per_socket: 8, out_of_service: new disks}
