# Two sites with hosts that are wired in different ways. Try `berth up --cluster examples/campus.yaml`, then `berth portal`.
# The ConnectX cards are SmartNICs: `berth when --gres=gpu:1,nic:ConnectX-6:1 --time=6h` finds one beside a GPU.
hosts:
  - name: hgx[1-2]
    site: north
    sockets: 2
    cores_per_socket: 48
    memory: 2T
    devices:
      - {kind: gpu, count: 4, model: NVIDIA H100 80GB HBM3, memory: 80G, capability: 9.0, cpus: "0-47"}
      - {kind: gpu, count: 4, model: NVIDIA H100 80GB HBM3, memory: 80G, capability: 9.0, cpus: "48-95"}
      - {kind: nic, count: 2, model: ConnectX-7, cpus: "0-47"}
      - {kind: nic, count: 2, model: ConnectX-7, cpus: "48-95"}
    links:
      - {between: [gpu0, gpu1, gpu2, gpu3, gpu4, gpu5, gpu6, gpu7], link: NV18}
      - {between: [gpu0, nic0], link: PIX}
      - {between: [gpu1, nic0], link: PIX}
      - {between: [gpu2, nic1], link: PIX}
      - {between: [gpu3, nic1], link: PIX}
      - {between: [gpu4, nic2], link: PIX}
      - {between: [gpu5, nic2], link: PIX}
      - {between: [gpu6, nic3], link: PIX}
      - {between: [gpu7, nic3], link: PIX}

  # The site has both an A30 and a ConnectX-6, but no host of it has the two together.
  - name: edge1
    site: south
    cores_per_socket: 32
    memory: 256G
    devices:
      - {kind: gpu, count: 2, model: NVIDIA A30, memory: 24G, capability: 8.0}
      - {kind: nic, model: ConnectX-5}
  - name: net1
    site: south
    cores_per_socket: 32
    memory: 256G
    devices:
      - {kind: nic, count: 2, model: ConnectX-6}

  - name: edge2
    site: north
    cores_per_socket: 32
    memory: 256G
    devices:
      - {kind: gpu, model: NVIDIA A30, memory: 24G, capability: 8.0}
      - {kind: nic, model: ConnectX-6}
