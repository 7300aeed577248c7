#!/bin/sh
# SPDX-License-Identifier: MIT
set -e
cd /sys/devices/system/cpu
for cpu in 1 0; do
  for _ in 1 2 3 4 5; do
    echo 0 >"cpu$cpu/online"
    echo "online while $cpu is off: $(cat online)"
    echo 1 >"cpu$cpu/online"
  done
  taskset -p $((1 << cpu)) $$ >/dev/null
  echo "running on $(cut -d ' ' -f 39 /proc/self/stat)"
  regvault-attacks
done
