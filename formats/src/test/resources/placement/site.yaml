hosts:
  - name: node[1-3]
    sockets: 2
    cores_per_socket: 8
    threads_per_core: 2
    memory: 64G
    devices:
      - {kind: gpu, count: 2, shards: 4, cpus: "0-7,16-23"}
      - {kind: gpu, count: 2, shards: 4, cpus: "8-15,24-31"}
      - {kind: nic, count: 2}
    links: [{between: [gpu0, gpu1], link: NV4}]
partitions:
  - {name: plain}
  - {name: counted, defaults: {cpus_per_gpu: 3, memory_per_gpu: 5G, memory_per_cpu: 2G, memory_per_host: 7G}}
  - {name: hosted, defaults: {memory_per_host: 7G}}
  - {name: fair, defaults: {proportional_cpus: true, proportional_memory: true}}
  - {name: flagged, defaults: {flags: "-c4 --mem=3G --gpu-link=NV --gres-flags=enforce-binding"}}
  - {name: best, defaults: {flags: "--gpu-link=best --gpu-mem=0 --mem-per-gpu=1G"}}
  - {name: equipped, defaults: {flags: "--gres=gpu:1,nic:1 --cpus-per-gpu=2"}}
  - {name: relaxed, defaults: {flags: --gres-flags=disable-binding}}
  - {name: shared, defaults: {flags: --gres=shard:1}}
  - {name: single, hosts: node3, max_hosts: 1}
  - {name: pairs, min_hosts: 2, max_hosts: 2}
