# On each host the lowest-numbered choice is the wrong one.
hosts:
  - name: starved
    cores_per_socket: 9
    devices: [{kind: gpu, count: 3, cpus: 0-2}, {kind: gpu, count: 2, cpus: 3-8}]
    links: [{between: [gpu3, gpu4], link: NV4}]
  - name: islands
    cores_per_socket: 8
    devices: [{kind: gpu, count: 7}]
    links: [{between: [gpu0, gpu1, gpu2, gpu3], link: NV4}, {between: [gpu4, gpu5], link: NV4}]
  - name: triples
    cores_per_socket: 8
    devices: [{kind: gpu, count: 6}]
    links:
      - {between: [gpu0, gpu1, gpu2], link: PIX}
      - {between: [gpu3, gpu4, gpu5], link: PIX}
      - {between: [gpu4, gpu5], link: NV2}
  - name: sizes
    cores_per_socket: 8
    devices: [{kind: gpu, memory: 80G}, {kind: gpu, memory: 48G}, {kind: gpu, memory: 40G}, {kind: gpu, memory: 24G}]
  - name: cover
    cores_per_socket: 8
    devices: [{kind: gpu, count: 6}, {kind: nic, count: 3}]
    links:
      - {between: [gpu1, gpu2, gpu3, gpu4, nic0], link: PIX}
      - {between: [gpu0, gpu1, gpu2, nic1], link: PIX}
      - {between: [gpu3, gpu4, gpu5, nic2], link: PIX}
  - {name: onesided, sockets: 2, cores_per_socket: 4, devices: [{kind: gpu, cpus: 0-3}]}
  - {name: twosided, sockets: 2, cores_per_socket: 4, devices: [{kind: gpu, count: 2, cpus: 0-3}, {kind: gpu, cpus: 4-7}]}
  - {name: backwards, cores_per_socket: 4, devices: [{kind: gpu, cpus: 3}, {kind: gpu, cpus: 1-2}]}
