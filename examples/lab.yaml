# A small lab: two training machines and a workstation whose cards can be shared.
# docs/cluster-file.md describes every key.
hosts:
  - name: gpu[01-02]
    features: [ib]
    sockets: 2
    cores_per_socket: 16
    threads_per_core: 2
    memory: 512G
    disk: 4T
    devices:
      - {kind: gpu, count: 2, model: NVIDIA A100 80GB PCIe, memory: 80G, capability: 8.0, cpus: "0-15,32-47"}
      - {kind: gpu, count: 2, model: NVIDIA A100 80GB PCIe, memory: 80G, capability: 8.0, cpus: "16-31,48-63"}
      - {kind: nic, model: ConnectX-6, cpus: "0-15,32-47"}
      - {kind: nic, model: ConnectX-6, cpus: "16-31,48-63"}
    links:
      # Each socket has a PCIe switch with two cards and a NIC, and a bridge joins the two cards.
      - {between: [gpu0, gpu1, nic0], link: PIX}
      - {between: [gpu2, gpu3, nic1], link: PIX}
      - {between: [gpu0, gpu1], link: NV12}
      - {between: [gpu2, gpu3], link: NV12}

  - name: desk
    weight: 10                # taken last, where a job would fit either kind of host
    sockets: 1
    cores_per_socket: 12
    threads_per_core: 2
    memory: 128G
    disk: 1T
    devices:
      - {kind: gpu, model: NVIDIA RTX A5000, memory: 24564M, capability: 8.6, shards: 24}
      - {kind: gpu, model: Quadro RTX 5000, memory: 16G, capability: 7.5, shards: 16}
    links:
      - {between: [gpu0, gpu1], link: PHB}
