# A host that the lab in lab.yaml might buy. docs/simulate.md asks what it would change.
hosts:
  - name: gpu03
    sockets: 2
    cores_per_socket: 16
    threads_per_core: 2
    memory: 512G
    devices:
      - {kind: gpu, count: 4, model: NVIDIA A100-SXM4-80GB, memory: 80G, capability: 8.0}
    links:
      - {between: [gpu0, gpu1, gpu2, gpu3], link: NV4}
