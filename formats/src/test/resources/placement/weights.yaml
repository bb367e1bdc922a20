hosts:
  - {name: "heavy[1-2]", weight: 9, cores_per_socket: 16}
  - {name: "middle[1-2]", weight: 5, cores_per_socket: 8}
  - {name: light1, weight: 1, cores_per_socket: 6}
  - {name: light2, weight: 1, cores_per_socket: 2}
