#!/bin/sh
# SPDX-License-Identifier: MIT
# The same with the kernel's driver. The stock run is the control for what this one cannot find.
export LD_LIBRARY_PATH=/ SLOWDOWN=20
status=0
cases enforced paths core pool fork policy device || status=1
leavings /needles || status=1
ln -sf null /dev/xom
cases false_device || status=1
exit $status
