#!/bin/sh
# SPDX-License-Identifier: MIT
# What each enforcing guest runs, as a stock kernel would.
export LD_LIBRARY_PATH=/ SLOWDOWN=20
rm -f /dev/xom
status=0
cases enforced paths core pool fork policy signals blocking || status=1
leavings /needles || status=1
exit $status
