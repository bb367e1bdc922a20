# Pairs of hosts, of which the first is the wrong choice.
hosts:
  - {name: mixed, features: [models], cores_per_socket: 4, devices: [{kind: gpu, model: T4}, {kind: gpu, model: L4}]}
  - {name: alike, features: [models], cores_per_socket: 4, devices: [{kind: gpu, model: T4, count: 2}]}
  - {name: plain, features: [links], cores_per_socket: 4, devices: [{kind: gpu, count: 3}],
     links: [{between: [gpu0, gpu1, gpu2], link: PIX}]}
  - {name: bridged, features: [links], cores_per_socket: 4, devices: [{kind: gpu, count: 3}],
     links: [{between: [gpu0, gpu1, gpu2], link: PIX}, {between: [gpu1, gpu2], link: NV2}]}
  - {name: eighty, features: [memory], cores_per_socket: 4, devices: [{kind: gpu, memory: 80G}]}
  - {name: forty, features: [memory], cores_per_socket: 4, devices: [{kind: gpu, memory: 40G}]}
  - {name: distant, features: [nics], cores_per_socket: 4, devices: [{kind: gpu}, {kind: nic}],
     links: [{between: [gpu0, nic0], link: PHB}]}
  - {name: beside, features: [nics], cores_per_socket: 4, devices: [{kind: gpu}, {kind: nic}],
     links: [{between: [gpu0, nic0], link: PIX}]}
