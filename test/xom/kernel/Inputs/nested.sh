#!/bin/sh
# SPDX-License-Identifier: MIT
# nested.sh 1|0 PROGRAM [FILE...] boots ./Image under KVM, with its stub holding on or off.
set -e
modprobe kvm "xom=$1"
program=$2
shift
printf '%s\n' "$@" | cpio -o -H newc >/tmp/initramfs 2>/dev/null
qemu-system-riscv64 -accel kvm -M virt -cpu host -smp 2 -m 96 -nodefaults -display none -no-reboot \
    -serial stdio -bios none -kernel Image -initrd /tmp/initramfs \
    -append "console=ttyS0 rdinit=/$program loglevel=1 panic=-1" | tr -d '\r'
rmmod kvm
