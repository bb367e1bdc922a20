# berth lease create --file examples/lease.yaml
name: transfer
time: 6h
within: 2d
nodes:
  - name: sender
    cores: 8
    ram: 16
    disk: 100
    components: [GPU_A30, NIC_ConnectX_6]
  - name: receiver
    cores: 2
    ram: 8
    components:
      - NIC_Basic
      - {model: NVME_P4510, count: 2}
