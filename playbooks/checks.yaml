# The NPU checks of the before and after stages. The vendor's reader depends on the spelling and order of the flags.
version: 1
steps:
- name: NPU overview
  record: environment_check/npu_info_{{ stage }}.txt
  root: true
  run:
  - "{{ npu_smi }} info -m"
  - "{{ npu_smi }} info"
  - lspci | grep acce
  - cat {{ root }}/etc/hccn.conf
  - cat {{ root }}/usr/local/Ascend/driver/version.info
  - cat {{ root }}/usr/local/Ascend/firmware/version.info
  - cat {{ root }}/usr/local/Ascend/ascend-toolkit/latest/{{ machine }}-linux/ascend_toolkit_install.info
  - df -Pkl {{ root }}/ {{ root }}/var/log {{ root }}/tmp {{ root }}/dev/shm {{ home }}

- name: NPU network
  record: environment_check/npu_info_{{ stage }}.txt
  root: true
  needs: hccn_tool
  each: chip
  run:
  - "{{ hccn_tool }} -i {{ chip.id }} -net_health -g"
  - "{{ hccn_tool }} -i {{ chip.id }} -link -g"
  - "{{ hccn_tool }} -i {{ chip.id }} -ip -g"
  - "{{ hccn_tool }} -i {{ chip.id }} -ip -inet6 -g"
  - "{{ hccn_tool }} -i {{ chip.id }} -stat -g"
  - "{{ hccn_tool }} -i {{ chip.id }} -link_stat -g"
  - "{{ hccn_tool }} -i {{ chip.id }} -optical -g"
  - "{{ hccn_tool }} -i {{ chip.id }} -fec -g"
  - "{{ hccn_tool }} -i {{ chip.id }} -tls -g"

- name: NPU boards
  record: environment_check/npu_info_{{ stage }}.txt
  root: true
  needs: npu-smi
  each: board
  run:
  - "{{ npu_smi }} info -i {{ chip.npu }} -t ecc"
  - "{{ npu_smi }} info -i {{ chip.npu }} -t board"
  - "{{ npu_smi }} info -i {{ chip.npu }} -t usages"

- name: NPU chips
  record: environment_check/npu_info_{{ stage }}.txt
  root: true
  needs: npu-smi
  each: listed chip
  run:
  - "{{ npu_smi }} info -i {{ chip.npu }}{% if chip.chip is not none %} -c {{ chip.chip }}{% endif %} -t health"
  - "{% if chip.chip is not none %}{{ npu_smi }} info -i {{ chip.npu }} -c {{ chip.chip }} -t board{% endif %}"
