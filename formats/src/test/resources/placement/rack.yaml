hosts:
  - name: r[1-2]
    features: [old]
    sockets: 1
    cores_per_socket: 16
    devices: [{kind: gpu, count: 4}]
    links: [{between: [gpu0, gpu2], link: NV4}, {between: [gpu1, gpu3], link: NV4}]
  - name: r[3-4]
    features: [new]
    sockets: 1
    cores_per_socket: 16
    devices: [{kind: gpu, count: 4}]
    links: [{between: [gpu0, gpu2], link: NV4}, {between: [gpu1, gpu3], link: NV4}]
switches:
  - {name: left, hosts: "r[1-2]"}
  - {name: right, hosts: "r[3-4]"}
