# berth up --cluster examples/campus.yaml; berth lease create --file examples/lease.yaml
name: transfer
time: 6h
within: 2d
nodes:
  - name: sender
    cores: 8
    ram: 16
    components: [GPU_A30, NIC_ConnectX_6]
  - name: receiver
    site: south
    cores: 2
    ram: 8
    components:
      - {model: NIC_ConnectX_6, count: 2}
