#!/bin/sh
# SPDX-License-Identifier: MIT
# run.sh ARCH PROGRAM [ARGUMENT...]
arch=$1
shift
[ "$arch" = "$(uname -m)" ] || set -- "qemu-$arch" -cpu max "$@"
exec "$@"
