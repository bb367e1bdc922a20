hosts:
  - {name: north1, site: north, sockets: 1, cores_per_socket: 32, memory: 256G, disk: 1T,
     devices: [{kind: gpu, count: 2, model: Tesla T4}, {kind: nic, model: ConnectX-6}]}
  - {name: "south[1-2]", site: south, sockets: 1, cores_per_socket: 32, memory: 256G, disk: 1T,
     devices: [{kind: gpu, model: Tesla T4}, {kind: nic, model: ConnectX-5}]}
  - {name: south3, site: south, sockets: 1, cores_per_socket: 32, memory: 256G, disk: 1T,
     devices: [{kind: nic, count: 2, model: ConnectX-6}]}
