hosts:
  - {name: large, cores_per_socket: 8, memory: 16G}
  - {name: roomy, cores_per_socket: 4, memory: 16G}
  - {name: "small[1-2]", cores_per_socket: 4, memory: 8G}
