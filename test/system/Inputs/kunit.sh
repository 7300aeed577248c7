#!/bin/sh
# SPDX-License-Identifier: MIT
# Loads every module that uses KUnit, and prints the result of each case.
set -e
sed -n 's|.*/\([^/]*\)\.ko:.*/kunit\.ko.*|\1|p' /lib/modules/*/modules.dep | xargs -n 1 modprobe
grep -hE '^ *(ok|not ok) ' /sys/kernel/debug/kunit/*/results
