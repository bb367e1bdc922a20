# Eight GPUs a host in the hybrid cube mesh of a DGX-1: each has two double and two single NVLinks.
hosts:
  - name: gpu[01-64]
    sockets: 2
    cores_per_socket: 20
    threads_per_core: 1
    memory: 512G
    devices:
      - {kind: gpu, model: Tesla V100-SXM2-16GB, memory: 16G, cpus: "0-19"}
      - {kind: gpu, model: Tesla V100-SXM2-16GB, memory: 16G, cpus: "0-19"}
      - {kind: gpu, model: Tesla V100-SXM2-16GB, memory: 16G, cpus: "0-19"}
      - {kind: gpu, model: Tesla V100-SXM2-16GB, memory: 16G, cpus: "0-19"}
      - {kind: gpu, model: Tesla V100-SXM2-16GB, memory: 16G, cpus: "20-39"}
      - {kind: gpu, model: Tesla V100-SXM2-16GB, memory: 16G, cpus: "20-39"}
      - {kind: gpu, model: Tesla V100-SXM2-16GB, memory: 16G, cpus: "20-39"}
      - {kind: gpu, model: Tesla V100-SXM2-16GB, memory: 16G, cpus: "20-39"}
    links:
      - {between: [gpu0, gpu1], link: NV1}
      - {between: [gpu0, gpu2], link: NV1}
      - {between: [gpu0, gpu3], link: NV2}
      - {between: [gpu0, gpu4], link: NV2}
      - {between: [gpu1, gpu2], link: NV2}
      - {between: [gpu1, gpu3], link: NV1}
      - {between: [gpu1, gpu5], link: NV2}
      - {between: [gpu2, gpu3], link: NV2}
      - {between: [gpu2, gpu6], link: NV1}
      - {between: [gpu3, gpu7], link: NV1}
      - {between: [gpu4, gpu5], link: NV1}
      - {between: [gpu4, gpu6], link: NV1}
      - {between: [gpu4, gpu7], link: NV2}
      - {between: [gpu5, gpu6], link: NV2}
      - {between: [gpu5, gpu7], link: NV1}
      - {between: [gpu6, gpu7], link: NV2}
