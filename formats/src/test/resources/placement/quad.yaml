hosts:
  - name: node
    sockets: 2
    cores_per_socket: 4
    threads_per_core: 2
    numa_nodes:
      - {cpus: "0-1,8-9", memory: 8G}
      - {cpus: "2-3,10-11", memory: 8G}
      - {cpus: "4-5,12-13", memory: 8G}
      - {cpus: "6-7,14-15", memory: 8G}
    devices:
      - {kind: gpu, model: L4, type: a, cpus: "0-1,8-9"}
      - {kind: gpu, model: L4, type: b, cpus: "2-3,10-11"}
      - {kind: gpu, model: L4, type: c, cpus: "4-5,12-13"}
      - {kind: gpu, model: L4, type: d, cpus: "6-7,14-15"}
      - {kind: nic, type: far, cpus: "4-7,12-15"}
      - {kind: nic, type: near, cpus: "0-3,8-11"}
      - {kind: fpga, cpus: "6-7,14-15"}
      - {kind: fpga, cpus: "0-1,8-9"}
