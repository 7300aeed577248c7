#!/bin/sh
# SPDX-License-Identifier: MIT
# Prints the function names of each kind of backtrace.

names() {
  sed -n 's/.* \([A-Za-z0-9_.]*\)+0x.*/\1/p'
}

sleep 1000 &
until grep -q nanosleep "/proc/$!/wchan"; do usleep 10000; done
echo 'sleeping task'
names <"/proc/$!/stack"

sysctl -qw kernel.panic_on_oops=0
dmesg -c >/dev/null
insmod backtraces.ko
rmmod backtraces
insmod backtraces.ko oops=1 2>/dev/null
dmesg | names
