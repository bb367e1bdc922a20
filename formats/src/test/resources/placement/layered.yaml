hosts:
  - name: node
    cores_per_socket: 8
    memory: 16G
    devices: [{kind: gpu, count: 4}]
    links: [{between: [gpu0, gpu1], link: NV4}]
partitions:
  - {name: plain, default: true}
  - {name: same, defaults: {flags: -c3}}
  - {name: other, defaults: {flags: "--cpus-per-gpu=3 --mem-per-cpu=2G --gpus=3 --gpu-link=best"}}
settings:
  defaults: {flags: "-c2 --mem=1G --gres=gpu:1 --gpu-link=NV"}
