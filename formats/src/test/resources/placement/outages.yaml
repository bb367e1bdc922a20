hosts:
  - name: hurt
    cores_per_socket: 4
    devices: [{kind: gpu, out_of_service: too hot}, {kind: gpu}, {kind: nic, out_of_service: no cable}]
  - {name: "drained[1-2]", cores_per_socket: 4, devices: [{kind: gpu, count: 2}], out_of_service: new fans}
  - {name: tiny, cores_per_socket: 4, out_of_service: retired}
