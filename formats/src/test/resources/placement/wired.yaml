hosts:
  - {name: "plain[1-2]", features: [slow], cores_per_socket: 8, devices: [{kind: gpu, model: T4, count: 2}]}
  - name: linked[1-3]
    features: [fast]
    cores_per_socket: 8
    devices: [{kind: gpu, model: A100, count: 2}]
    links: [{between: [gpu0, gpu1], link: NV4}]
