hosts:
  - {name: large, cores_per_socket: 16}
  - {name: small, cores_per_socket: 2}
  - {name: larger, cores_per_socket: 32}
  - {name: smaller, cores_per_socket: 1}
settings: {placement: lowest-index}
