#!/bin/sh
# SPDX-License-Identifier: MIT
# Loads the kernel for $1 seconds, with all files on the disk. The guest has only loopback.
set -e
mkdir /disk
mount -t ext4 /dev/vda /disk
chmod 1777 /disk

processes="fork vfork pthread futex switch ptrace seccomp set cap get"
signals="signal sigsegv sigq timer timerfd"
memory="mmap mremap fault memfd shm-sysv"
channels="pipe poll epoll eventfd msg sem-sysv sock sockpair udp splice"
files="hdd dir rename fallocate symlink xattr chown fcntl inotify aiol sendfile procfs"
workers=
for name in $processes $signals $memory $channels $files; do
  workers="$workers --$name 1"
done

# shellcheck disable=SC2086
stress-ng $workers --timeout "$1" --verify --metrics-brief --temp-path /disk \
  --hdd-bytes 8M --fallocate-bytes 8M --mmap-bytes 8M --mremap-bytes 4M --memfd-bytes 4M \
  --pthread-max 16 --dir-dirs 256 2>&1
echo "CPUs: $(nproc)"
echo "written: $(awk '{ print $7 }' /sys/block/vda/stat) sectors"
# Any warning, oops or bad page taints the kernel.
echo "tainted: $(cat /proc/sys/kernel/tainted)"
