# Eight GPUs a host: two on each PCIe switch, and two switches on each socket.
hosts:
  - name: gpu[01-64]
    sockets: 2
    cores_per_socket: 20
    threads_per_core: 1
    memory: 512G
    devices:
      - {kind: gpu, model: Tesla P100-PCIE-16GB, memory: 16G, cpus: "0-19"}
      - {kind: gpu, model: Tesla P100-PCIE-16GB, memory: 16G, cpus: "0-19"}
      - {kind: gpu, model: Tesla P100-PCIE-16GB, memory: 16G, cpus: "0-19"}
      - {kind: gpu, model: Tesla P100-PCIE-16GB, memory: 16G, cpus: "0-19"}
      - {kind: gpu, model: Tesla P100-PCIE-16GB, memory: 16G, cpus: "20-39"}
      - {kind: gpu, model: Tesla P100-PCIE-16GB, memory: 16G, cpus: "20-39"}
      - {kind: gpu, model: Tesla P100-PCIE-16GB, memory: 16G, cpus: "20-39"}
      - {kind: gpu, model: Tesla P100-PCIE-16GB, memory: 16G, cpus: "20-39"}
    links:
      - {between: [gpu0, gpu1], link: PIX}
      - {between: [gpu2, gpu3], link: PIX}
      - {between: [gpu4, gpu5], link: PIX}
      - {between: [gpu6, gpu7], link: PIX}
