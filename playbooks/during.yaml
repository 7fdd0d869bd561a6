version: 1
steps:
- name: network counters
  sample: counters
  needs: hccn_tool

- name: card load
  sample: load
  needs: npu-smi

- name: training processes
  sample: processes
  needs: npu-smi

- name: MindIE pods
  sample: pods
  needs: kubectl
  master: true
