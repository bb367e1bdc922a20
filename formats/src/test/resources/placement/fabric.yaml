hosts:
  - {name: "a[1-4]", cores_per_socket: 4}
  - {name: "b[1-3]", cores_per_socket: 4}
  - {name: "c[1-2]", cores_per_socket: 4}
  - {name: "d[1-2]", cores_per_socket: 4}
  - {name: "loose[1-2]", cores_per_socket: 4}
switches:
  - {name: top, switches: [east, west]}
  - {name: east, switches: [a, d]}
  - {name: west, switches: [b, c]}
  - {name: a, hosts: "a[1-4]"}
  - {name: b, hosts: "b[1-3]"}
  - {name: c, hosts: "c[1-2]"}
  - {name: d, hosts: "d[1-2]"}
