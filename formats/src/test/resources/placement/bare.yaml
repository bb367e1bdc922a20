hosts:
  - {name: "bare[1-2]", devices: [{kind: gpu, count: 2}]}
